import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 200;

/** The first thing that `probe` gives, or undefined once the time is up. */
export async function poll<T>(
  probe: () => Promise<T>,
  withinMs: number,
  everyMs = POLL_MS,
): Promise<NonNullable<T> | undefined> {
  for (const deadline = Date.now() + withinMs; Date.now() < deadline; await sleep(everyMs)) {
    const value = await probe();
    if (value) return value;
  }
  return undefined;
}
