import "./machines.css";
import Trash from "lucide-solid/icons/trash";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { Machine } from "../../../shared/machines/contract.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { live, member } from "../../client/store.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { Elapsed } from "../../ui/elapsed.tsx";
import { Badge, type Tone } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";
import { Sentence } from "../../ui/sentence.tsx";

const STATES: Record<Machine["state"], { label: string; tone: Tone }> = {
  connecting: { label: "Connecting", tone: "waiting" },
  up: { label: "Up", tone: "good" },
  down: { label: "Down", tone: "bad" },
};

const FAULTS = {
  machine_locked: { label: "Locked", tone: "waiting" },
  machine_bad_reply: { label: "Refused", tone: "bad" },
} as const;

const describeDelay = (ms: number): string => (ms < 1 ? "Under 1 ms" : `${Math.round(ms)} ms`);

function MachineRow(props: { machine: Machine; note?: string; onRemove?(): void }): JSX.Element {
  const fault = () => member("machineFaults", props.machine.id);
  const state = () => {
    const code = fault()?.code;
    return code ? FAULTS[code] : STATES[props.machine.state];
  };
  return (
    <li class="row machine-row">
      <div>
        <div class="truncate">{props.machine.name}</div>
        <small>
          {props.note && `${props.note} · `}
          {props.machine.delayMs === null ? (
            <>
              No link for <Elapsed since={props.machine.since} />
            </>
          ) : (
            `${describeDelay(props.machine.delayMs)} round trip`
          )}
        </small>
      </div>
      <Badge tone={state().tone}>{state().label}</Badge>
      <Show when={props.onRemove && may("full")}>
        <Button variant="icon" aria-label={`Remove ${props.machine.name}`} onClick={props.onRemove}>
          <Trash />
        </Button>
      </Show>
      <Show when={props.machine.problem ?? fault()}>
        {(problem) => (
          <p>
            <Sentence text={problem().message} />
          </p>
        )}
      </Show>
    </li>
  );
}

/** The machines that this one shows, or the home that shows it. */
export function MachineSettings(): JSX.Element {
  const here = () => member("thisMachine", "this");
  const [leaving, setLeaving] = createSignal<Machine>();
  return (
    <Show when={live.machines.length || here()?.home}>
      <Section title="Machines">
        <ul class="panel" aria-label="Machines">
          <li class="row">
            <div>
              {here()?.name}
              <small>{here()?.home ? "Serves this app" : "The home, which serves this app"}</small>
            </div>
          </li>
          <Show when={here()?.home}>{(home) => <MachineRow machine={home()} note="Its home" />}</Show>
          <For each={live.machines}>
            {(machine) => <MachineRow machine={machine} onRemove={() => setLeaving(machine)} />}
          </For>
        </ul>
        <Show when={live.machines.length}>
          <small>
            To add another, run <code>pocketdeck machine add HOST</code> on {here()?.name}.
          </small>
        </Show>
      </Section>
      <Show keyed when={leaving()}>
        {({ id, name }) => (
          <FormDialog
            title={`Remove ${name}?`}
            action="Remove the machine"
            danger
            onSubmit={() => api("DELETE /api/machines/:id", { params: { id } })}
            onClose={() => setLeaving()}
          >
            <p>Its sessions go on, and are no longer shown here. Only the command line can add it again.</p>
          </FormDialog>
        )}
      </Show>
    </Show>
  );
}
