import { setTimeout as sleep } from "node:timers/promises";
import { steadyNow } from "./clock.ts";

const POLL_MS = 200;

/** The first thing that `probe` gives, or undefined once the time is up. */
export async function poll<T>(
  probe: () => Promise<T>,
  withinMs: number,
  everyMs = POLL_MS,
): Promise<NonNullable<T> | undefined> {
  for (const deadline = steadyNow() + withinMs; steadyNow() < deadline; await sleep(everyMs)) {
    const value = await probe();
    if (value) return value;
  }
  return undefined;
}
