import { storageFault } from "../platform/storage-faults.ts";
import type { Core } from "./core.ts";

export const DAY_MS = 86_400_000;

// Delayed so that it does not slow the start-up or the first answers.
const FIRST_AFTER_MS = 5000;

// A timer stands still while the machine sleeps, so the day is read from the clock.
const LOOK_EVERY_MS = 3_600_000;

/** Runs a chore soon after the start, and then once a day. */
export function daily(core: Core, chore: () => unknown): void {
  let dueAt = 0;
  let timer = setTimeout(async function look(): Promise<void> {
    timer = setTimeout(look, LOOK_EVERY_MS);
    if (Date.now() < dueAt) return;
    dueAt = Date.now() + DAY_MS;
    try {
      await chore();
    } catch (err) {
      core.log.error({ err }, storageFault(err, core.home)?.message ?? "a daily chore failed");
    }
  }, FIRST_AFTER_MS);
  core.onStop(() => clearTimeout(timer));
}
