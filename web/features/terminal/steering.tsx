import "./steering.css";
import ChevronsUpDown from "lucide-solid/icons/chevrons-up-down";
import Square from "lucide-solid/icons/square";
import { createSignal, For, type JSX, Show } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { Mode } from "../../../shared/sessions/steering/contract.ts";
import { MODE_POLL_MS } from "../../../shared/sessions/steering/limits.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { createQuery } from "../../client/query.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Choice } from "../../ui/fields.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";

function ModeDialog(props: { session: Session; modes: Mode[]; onClose(): void }): JSX.Element {
  let list!: HTMLFieldSetElement;
  const change = createAction(async (mode: string) => {
    await api("POST /api/sessions/:id/mode", { params: { id: props.session.id }, body: { mode } });
    list.closest("dialog")?.close();
  });
  return (
    <Dialog title="Mode" onClose={props.onClose}>
      <div class="stack">
        <fieldset ref={list} class="panel" aria-label="Mode" aria-busy={change.busy()}>
          <For each={props.modes}>
            {({ name, label, description }) => (
              <Choice
                type="radio"
                label={label}
                hint={description}
                checked={name === props.session.mode}
                onChecked={() => change.run(name)}
              />
            )}
          </For>
        </fieldset>
        <ErrorNotice message={change.error()} />
      </div>
    </Dialog>
  );
}

/** A session's mode, and Stop while a turn runs. The session stays the same for the bar's whole life. */
export function Steering(props: { session: Session }): JSX.Element {
  const params = { id: props.session.id };
  const told = createQuery(() => api("GET /api/sessions/:id/mode", { params }), MODE_POLL_MS);
  const stop = createAction(() => api("POST /api/sessions/:id/interrupt", { params }));
  const [offered, setOffered] = createSignal<Mode[]>();
  const canSteer = (): boolean => may("full") && props.session.takesPrompts;
  const isWorking = (): boolean => props.session.state === "working";
  const label = (): string | undefined => {
    const { mode } = props.session;
    const modes = told.value()?.modes;
    if (!mode || !modes) return undefined;
    return `${modes.find(({ name }) => name === mode)?.label ?? visibleText(mode)} mode`;
  };
  return (
    <div class="steering">
      <ErrorNotice message={isWorking() ? stop.error() : undefined} />
      <div class="steering-row">
        <Show when={canSteer() && told.value()?.modes.length && label()} fallback={<span>{label()}</span>}>
          <Button variant="quiet" aria-haspopup="dialog" onClick={() => setOffered(told.value()?.modes)}>
            {label()}
            <ChevronsUpDown />
          </Button>
        </Show>
        <Show when={canSteer() && isWorking() && !props.session.agentLacks.includes("interrupt")}>
          <Button class="button steering-stop" variant="quiet" held={stop.busy()} onClick={() => stop.run()}>
            <Square />
            Stop
          </Button>
        </Show>
      </div>
      <Show when={offered()}>
        {(modes) => <ModeDialog session={props.session} modes={modes()} onClose={() => setOffered()} />}
      </Show>
    </div>
  );
}
