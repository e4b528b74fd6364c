import { setTimeout as sleep } from "node:timers/promises";
import { steadyNow } from "./clock.ts";

const POLL_MS = 200;

/**
 * Paces the tries of a wait. The last begins after the time is up, so a process that stood still meanwhile
 * looks once more before it gives up.
 */
export async function* tries(withinMs: number, everyMs: number): AsyncGenerator<void> {
  const deadline = steadyNow() + withinMs;
  for (let isLast = withinMs <= 0; ; await sleep(everyMs)) {
    yield;
    if (isLast) return;
    isLast = steadyNow() >= deadline;
  }
}

/** The first thing that `probe` gives, or undefined once the time is up. */
export async function poll<T>(
  probe: () => Promise<T>,
  withinMs: number,
  everyMs = POLL_MS,
): Promise<NonNullable<T> | undefined> {
  for await (const _ of tries(withinMs, everyMs)) {
    const value = await probe();
    if (value) return value;
  }
  return undefined;
}
