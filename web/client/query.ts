import { createEffect, createMemo, createSignal, mapArray, onCleanup } from "solid-js";
import { onEvent } from "../ui/events.ts";
import { comebacks, everyMachine, isAway, machineName, type Where } from "./machines.ts";
import { fresh } from "./store.ts";

export interface Query<T> {
  /** The last good reply. It stays through a failure. */
  value(): T | undefined;
  error(): string | undefined;
  set(value: T): void;
  reload(): Promise<void>;
}

/** State that is not on the link. It loads again when the link or a machine comes back, and polls only while visible. */
export function createQuery<T>(load: () => Promise<T>, everyMs?: number): Query<T> {
  const [value, setValue] = createSignal<T>();
  const [error, setError] = createSignal<string>();
  let timer: number | undefined;
  let newest = 0;

  /** Makes whatever is under way out of date. */
  function cancel(): number {
    clearTimeout(timer);
    return ++newest;
  }
  function settle(reply: T | undefined, failure?: string): void {
    cancel();
    setValue(() => reply);
    setError(failure);
    if (everyMs) timer = setTimeout(() => document.hidden || reload(), everyMs);
  }
  function reload(): Promise<void> {
    const attempt = cancel();
    return load().then(
      (reply) => void (attempt === newest && settle(reply)),
      (failure: Error) => void (attempt === newest && settle(value(), failure.message)),
    );
  }

  createEffect(() => {
    comebacks();
    if (fresh() || newest === 0) reload();
  });
  if (everyMs) onEvent(document, "visibilitychange", () => document.hidden || reload());
  onCleanup(cancel);
  return { value, error, set: settle, reload };
}

export interface QueryOfAll<T> {
  /** Each machine that has replied, the home first. */
  replies(): { machine: Where; value: T }[];
  /** Of the machines that are within reach. */
  error(): string | undefined;
  of(machine: Where): Query<T> | undefined;
}

/** Asks each machine by itself, so that a slow one holds up no other. One that is away keeps its last reply. */
export function createQueryOfAll<T>(load: (machine: Where) => Promise<T>): QueryOfAll<T> {
  const queries = createMemo(
    mapArray(everyMachine, (machine) => ({ machine, query: createQuery(() => load(machine)) })),
  );
  return {
    replies: () =>
      queries().flatMap(({ machine, query }) => {
        const value = query.value();
        return value === undefined ? [] : { machine, value };
      }),
    error: () =>
      queries()
        .filter(({ machine, query }) => query.error() && !isAway(machine))
        .map(({ machine, query }) => [machineName(machine), query.error()].filter(Boolean).join(": "))[0],
    of: (machine) => queries().find((one) => one.machine === machine)?.query,
  };
}
