import { createSignal, For, type JSX, Show } from "solid-js";
import type { Loop, Player, Run } from "../../../shared/loop/contract.ts";
import { OWNER_NAMES } from "../../../shared/loop/stages.ts";
import { machineOf } from "../../../shared/machines/ids.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { createQuery } from "../../client/query.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { Select, TextField } from "../../ui/fields.tsx";
import { Section } from "../../ui/page.tsx";
import { Visible } from "../../ui/visible.tsx";

type Role = Run["role"];

interface PlayersProps {
  loop: Loop;
  players: Record<Role, Player>;
  onChange(): unknown;
}

function PlayerDialog(props: PlayersProps & { role: Role; onClose(): void }): JSX.Element {
  const now = props.players[props.role];
  const [agent, setAgent] = createSignal(now.agent);
  const [model, setModel] = createSignal("");
  const choices = createQuery(() =>
    api("GET /api/session-choices", { machine: machineOf(props.loop.id), query: {} }),
  );
  const offered = () => {
    const installed = choices.value()?.agents ?? [];
    const isListed = installed.some(({ value }) => value === now.agent);
    return isListed ? installed : [{ value: now.agent, label: now.label }, ...installed];
  };
  async function save(): Promise<void> {
    const body = {
      type: "assign",
      role: props.role,
      agent: agent(),
      model: model().trim() || undefined,
    } as const;
    await api("POST /api/loops/:id/orders", { params: { id: props.loop.id }, body });
    await props.onChange();
  }
  return (
    <FormDialog title={OWNER_NAMES[props.role]} action="Save" onSubmit={save} onClose={props.onClose}>
      <Show when={offered().length > 1}>
        <Select label="Agent" options={offered()} value={agent()} onValue={setAgent} />
      </Show>
      <TextField
        label="Model"
        autocapitalize="none"
        placeholder={(agent() === now.agent && now.model) || "Its default"}
        value={model()}
        onValue={setModel}
      />
      <small>This holds from the role's next run on.</small>
    </FormDialog>
  );
}

/** Which agent and model play each role. */
export function Players(props: PlayersProps): JSX.Element {
  const [chosen, setChosen] = createSignal<Role>();
  return (
    <Section title="Roles">
      <ul class="panel" aria-label="Roles">
        <For each={["design", "impl"] as const}>
          {(role) => (
            <li class="row loop-player">
              <p>
                {OWNER_NAMES[role]}: {props.players[role].label}
                <small>
                  <Visible text={props.players[role].model ?? "Its default model"} />
                </small>
              </p>
              <Show when={may("full")}>
                <Button
                  variant="quiet"
                  aria-label={`Change the ${OWNER_NAMES[role].toLowerCase()}`}
                  onClick={() => setChosen(role)}
                >
                  Change…
                </Button>
              </Show>
            </li>
          )}
        </For>
      </ul>
      <Show when={chosen()} keyed>
        {(role) => <PlayerDialog {...props} role={role} onClose={() => setChosen()} />}
      </Show>
    </Section>
  );
}
