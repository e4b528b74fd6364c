import { createEffect, createSignal, onCleanup } from "solid-js";
import { onEvent } from "../ui/events.ts";
import { fresh } from "./store.ts";

export interface Query<T> {
  /** The last good reply. It stays through a failure. */
  value(): T | undefined;
  error(): string | undefined;
  set(value: T): void;
  reload(): Promise<void>;
}

/** State that is not on the link. It loads again when the link comes back, and polls only while visible. */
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
    if (fresh() || newest === 0) reload();
  });
  if (everyMs) onEvent(document, "visibilitychange", () => document.hidden || reload());
  onCleanup(cancel);
  return { value, error, set: settle, reload };
}
