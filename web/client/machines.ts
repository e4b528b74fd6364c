import { createMemo, createRoot, on } from "solid-js";
import type { Machine } from "../../shared/machines/contract.ts";
import { farId, machineOf } from "../../shared/machines/ids.ts";
import { live, member } from "./store.ts";

/** Another machine by its id, or null for the one that serves the app. */
export type Where = string | null;

export const hasMachines = (): boolean => live.machines.length > 0;

const sameIds = { equals: (a: Where[], b: Where[]) => String(a) === String(b) };

export const everyMachine = createRoot(() =>
  createMemo(() => [null, ...live.machines.map(({ id }) => id)], [], sameIds),
);

const isReachable = ({ id, state }: Machine): boolean => state === "up" && !member("machineFaults", id);

const reachable = createRoot(() =>
  createMemo(() => live.machines.filter(isReachable).map(({ id }) => id), [], sameIds),
);

/** Goes up whenever a machine comes within reach. */
export const comebacks = createRoot(() =>
  createMemo(
    on(
      reachable,
      (now, before = [], count: number = 0) => count + Number(now.some((id) => !before.includes(id))),
    ),
  ),
);

/** False for a machine that is not known yet, so that a card from a push can be answered at once. */
export function isAway(machine: Where): boolean {
  return machine !== null && everyMachine().includes(machine) && !reachable().includes(machine);
}

/** Whether what is shown of a session, item or loop is only the last that was heard of it. */
export function isStale({ id, stale }: { id: string; stale?: boolean }): boolean {
  return Boolean(stale) || isAway(machineOf(id));
}

/** What to call a machine. Undefined while there is only one, which then needs no name. */
export function machineName(machine: Where): string | undefined {
  if (machine) return member("machines", machine)?.name;
  return hasMachines() ? member("thisMachine", "this")?.name : undefined;
}

/** The name of the machine that has the session, item or loop with this id. */
export const ownerName = (id: string): string | undefined => machineName(machineOf(id));

/** For a sentence. */
export const machineInWords = (machine: Where): string =>
  machineName(machine) ?? (machine ? "the other machine" : "your Mac");

/** Why a machine shows nothing new, such as "asleep or cut off". */
export function absenceOf(machine: Where): string {
  const fault = member("machineFaults", machine)?.code;
  if (fault) return fault === "machine_locked" ? "locked" : "not understood";
  return member("machines", machine)?.state === "down" ? "asleep or cut off" : "connecting";
}

export const describeAbsence = (machine: Where): string =>
  `${machineInWords(machine)} is ${absenceOf(machine)}`;

/** A folder under its machine's prefix, as an id is: the same path on two machines is two projects. */
export const folderOn = (machine: Where, path: string): string => (machine ? farId(machine, path) : path);
