import { useSearchParams } from "@solidjs/router";
import { For, type JSX, Show } from "solid-js";
import {
  absenceOf,
  everyMachine,
  hasMachines,
  isAway,
  machineInWords,
  type Where,
} from "../../client/machines.ts";
import { Select } from "../../ui/fields.tsx";

interface PickerProps {
  value: Where;
  onValue(machine: Where): void;
}

/** Nothing while there is only one machine. */
export function MachinePicker(props: PickerProps): JSX.Element {
  const options = () =>
    everyMachine().map((machine) => ({
      value: machine ?? "",
      label: machineInWords(machine) + (isAway(machine) ? ` (${absenceOf(machine)})` : ""),
    }));
  return (
    <Show when={hasMachines()}>
      <Select
        label="Machine"
        options={options()}
        value={props.value ?? ""}
        onValue={(machine) => props.onValue(machine || null)}
      />
    </Show>
  );
}

/** For a page about one machine, which its address names. The content starts afresh for each. */
export function OneMachine(props: { children(machine: Where): JSX.Element }): JSX.Element {
  const [query, setQuery] = useSearchParams<{ machine: string }>();
  return (
    <>
      <MachinePicker
        value={query.machine ?? null}
        onValue={(machine) => setQuery({ machine }, { replace: true })}
      />
      <For each={[query.machine ?? null]}>{(machine) => props.children(machine)}</For>
    </>
  );
}
