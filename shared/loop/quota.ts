import type { Run, Usage } from "./contract.ts";
import { MAX_LISTED_WINDOWS, RATE_LIMIT_REST_MS } from "./limits.ts";

export type Spending = Pick<Run, "startedAt" | "endedAt" | "costUsd" | "outcome" | "resetsAt">;

export interface QuotaSettings {
  windowHours: number;
  restAtPercent: number;
  /** Takes the place of the observed limit. */
  limitUsd: number | null;
}

/** Sorts runs, oldest first, into windows: one opens with the first run after the last has closed. */
export function measureUsage(runs: Spending[], settings: QuotaSettings, now: number): Usage {
  const windowMs = settings.windowHours * 3_600_000;
  const windows: Usage["windows"] = [];
  let { limitUsd } = settings;
  let refusedUntil = 0;
  for (const { startedAt, endedAt, costUsd, outcome, resetsAt } of runs) {
    let window = windows.at(-1);
    if (!window || startedAt >= window.endsAt) {
      window = { startsAt: startedAt, endsAt: startedAt + windowMs, costUsd: 0, limited: false };
      windows.push(window);
    }
    window.costUsd += costUsd;
    if (outcome === "ok") refusedUntil = 0;
    if (outcome !== "rate_limited") continue;
    window.limited = true;
    // A limit that is hit before the loop has spent anything says nothing about its size.
    limitUsd ??= window.costUsd || null;
    const hitAt = endedAt ?? startedAt;
    // An end that is already past would have the loop try again without a pause.
    const end = resetsAt && resetsAt > hitAt ? resetsAt : null;
    window.endsAt = Math.min(window.endsAt, end ?? window.endsAt);
    refusedUntil = end ?? hitAt + Math.min(RATE_LIMIT_REST_MS, windowMs);
  }
  const restAtUsd = limitUsd && (limitUsd * settings.restAtPercent) / 100;
  const last = windows.at(-1);
  const until = Math.max(refusedUntil, last && restAtUsd && last.costUsd >= restAtUsd ? last.endsAt : 0);
  const restUntil = until > now ? until : null;
  return { windows: windows.slice(-MAX_LISTED_WINDOWS), limitUsd, restAtUsd, restUntil };
}
