import "./machines.css";
import Monitor from "lucide-solid/icons/monitor";
import MonitorOff from "lucide-solid/icons/monitor-off";
import { For, type JSX, Show } from "solid-js";
import { machineOf } from "../../../shared/machines/ids.ts";
import { describeAbsence, everyMachine, isAway, ownerName } from "../../client/machines.ts";
import { Notice } from "../../ui/notice.tsx";

/** Names the machine that has the session, item or loop with this id. Nothing while there is only one. */
export function MachineTag(props: { of: string }): JSX.Element {
  return (
    <Show when={ownerName(props.of)}>
      {(name) => (
        <span class="machine-tag" title={`On ${name()}`}>
          {isAway(machineOf(props.of)) ? <MonitorOff /> : <Monitor />}
          <span class="truncate">{name()}</span>
        </span>
      )}
    </Show>
  );
}

/** For what belongs to a machine that cannot be asked now. `children` say what follows from that. */
export function AwayNotice(props: { of: string; children: JSX.Element }): JSX.Element {
  return (
    <Notice tone="neutral" icon={<MonitorOff />}>
      <strong>{describeAbsence(machineOf(props.of))}</strong>
      <p>{props.children}</p>
    </Notice>
  );
}

/** For a list of all machines' things, which would otherwise pass for complete. */
export function AwayMachines(props: { children: string }): JSX.Element {
  return (
    <For each={everyMachine().filter(isAway)}>
      {(machine) => (
        <small class="away-machine">
          {describeAbsence(machine)}, {props.children}.
        </small>
      )}
    </For>
  );
}
