import { uptime } from "node:os";

// macOS gives the uptime in whole seconds.
const SHORTEST_SLEEP_MS = 3000;

const uncountedMs = (): number => uptime() * 1000 - performance.now();

const origin = Date.now() - performance.now();
const uncountedAtStart = uncountedMs();
let sleptMs = 0;
let checkedAt = Date.now();

/**
 * The clock for deadlines and waits. It starts at the wall clock's time and counts the machine's
 * sleep, but does not follow when the wall clock is set. `Date.now()` is for what is shown or stored.
 */
export function steadyNow(): number {
  // Node's own steady clock stands still in sleep on some systems. The uptime never does.
  if (Math.abs(Date.now() - checkedAt) > SHORTEST_SLEEP_MS) {
    checkedAt = Date.now();
    const slept = uncountedMs() - uncountedAtStart;
    if (slept - sleptMs > SHORTEST_SLEEP_MS) sleptMs = slept;
  }
  return Math.floor(origin + performance.now() + sleptMs);
}

/** How far the wall clock has been set since the start. The two clocks round differently, which is ignored. */
export function wallAheadMs(): number {
  const ahead = Date.now() - steadyNow();
  return Math.abs(ahead) < 20 ? 0 : ahead;
}

/** For a time that another program has just read from the wall clock. Convert it once, as it arrives. */
export const toSteady = (wallTime: number): number => wallTime - wallAheadMs();

/** For showing or storing a time of `steadyNow`. */
export const toWall = (steadyTime: number): number => steadyTime + wallAheadMs();
