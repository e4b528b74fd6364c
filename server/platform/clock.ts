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

/** For this long after the wall clock was set, a time may still arrive that was read before. */
const IN_FLIGHT_MS = 5000;
let lastStep = { fromMs: 0, toMs: 0, noticedAt: -Infinity };

/** For a time that another program has just read from the wall clock. Convert it once, as it arrives. */
export function toSteady(wallTime: number): number {
  const [ahead, now] = [wallAheadMs(), steadyNow()];
  if (Math.abs(ahead - lastStep.toMs) > 1000)
    lastStep = { fromMs: lastStep.toMs, toMs: ahead, noticedAt: now };
  const [ifAfter, ifBefore] = [wallTime - ahead, wallTime - lastStep.fromMs];
  const wasBefore =
    now - lastStep.noticedAt < IN_FLIGHT_MS && Math.abs(now - ifBefore) < Math.abs(now - ifAfter);
  return wasBefore ? ifBefore : ifAfter;
}

/** For showing or storing a time of `steadyNow`. */
export const toWall = (steadyTime: number): number => steadyTime + wallAheadMs();
