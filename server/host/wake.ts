import { SLEEP_GAP_MS, WAKE_TICK_MS } from "../../shared/host/limits.ts";
import type { Core } from "../transport/core.ts";

/** Calls `recover` when the machine wakes, which shows as a timer that is far too late by the wall clock. */
export function onWake(core: Core, recover: () => unknown): void {
  let lastTick = Date.now();
  const timer = setInterval(() => {
    const asleepMs = Date.now() - lastTick;
    lastTick = Date.now();
    if (asleepMs < SLEEP_GAP_MS) return;
    core.log.info({ asleepMs }, "woke up");
    recover();
  }, WAKE_TICK_MS);
  core.onStop(() => clearInterval(timer));
}
