import { createSignal } from "solid-js";

export interface Action<Args extends unknown[]> {
  run(...args: Args): Promise<void>;
  busy(): boolean;
  error(): string | undefined;
}

/** Something that a person starts: one at a time, with its failure kept for showing. */
export function createAction<Args extends unknown[]>(
  work: (...args: Args) => Promise<unknown>,
): Action<Args> {
  const [busy, setBusy] = createSignal(false);
  const [error, setError] = createSignal<string>();
  async function run(...args: Args): Promise<void> {
    if (busy()) return;
    setBusy(true);
    setError();
    await work(...args).catch((failure: Error) => setError(failure.message));
    setBusy(false);
  }
  return { run, busy, error };
}
