import type { Rest, Run, Usage } from "./contract.ts";
import {
  MAX_LISTED_WINDOWS,
  MAX_RATE_LIMIT_REST_MS,
  PASSING_LIMIT_MS,
  RATE_LIMIT_REST_MS,
} from "./limits.ts";

export type Spending = Pick<Run, "startedAt" | "endedAt" | "costUsd" | "outcome" | "resetsAt"> & {
  tokens: number;
};

export interface QuotaSettings {
  windowHours: number;
  restAtPercent: number;
  /** Each takes the place of the observed limit. */
  limitUsd: number | null;
  limitTokens: number | null;
}

/** The rest after a rate limit. `earlier` is the one before it, if no run has succeeded since. */
function restAfter({ startedAt, endedAt, resetsAt }: Spending, earlier: Rest | null, windowMs: number): Rest {
  const hitAt = endedAt ?? startedAt;
  if (resetsAt && resetsAt > hitAt + PASSING_LIMIT_MS)
    return { cause: "spent", since: hitAt, until: resetsAt };
  const goesOn = earlier?.cause === "passing" && hitAt < earlier.until + MAX_RATE_LIMIT_REST_MS;
  const since = goesOn ? earlier.since : hitAt;
  const backoffMs = Math.min(RATE_LIMIT_REST_MS + hitAt - since, MAX_RATE_LIMIT_REST_MS, windowMs);
  // An end that is already past would have the loop try again without a pause.
  return { cause: "passing", since, until: resetsAt && resetsAt > hitAt ? resetsAt : hitAt + backoffMs };
}

/** Sorts one agent's runs, oldest first, into windows: one opens with the first run after the last has closed. */
export function measureUsage(
  runs: Spending[],
  settings: QuotaSettings,
  now: number,
  unit: Usage["unit"] = "usd",
): Usage {
  const isPriced = unit === "usd";
  const spentIn = (window: Usage["windows"][number]): number => (isPriced ? window.costUsd : window.tokens);
  const windowMs = settings.windowHours * 3_600_000;
  const windows: Usage["windows"] = [];
  let observed = 0;
  let refusal: Rest | null = null;
  for (const run of runs) {
    let window = windows.at(-1);
    if (!window || run.startedAt >= window.endsAt) {
      window = {
        startsAt: run.startedAt,
        endsAt: run.startedAt + windowMs,
        costUsd: 0,
        tokens: 0,
        limited: false,
      };
      windows.push(window);
    }
    window.costUsd += run.costUsd;
    window.tokens += run.tokens;
    if (run.outcome === "ok") {
      refusal = null;
      if (spentIn(window) > observed) observed = 0;
    }
    if (run.outcome !== "rate_limited") continue;
    refusal = restAfter(run, refusal, windowMs);
    if (refusal.cause !== "spent") continue;
    window.limited = true;
    window.endsAt = Math.min(window.endsAt, refusal.until);
    // A limit that outlasts a window, such as a weekly one, says nothing about the window's size.
    if (refusal.until - refusal.since <= windowMs) observed = Math.max(observed, spentIn(window));
  }
  const limit = (isPriced ? settings.limitUsd : settings.limitTokens) ?? (observed || null);
  const restAt = limit && (limit * settings.restAtPercent) / 100;
  const last = windows.at(-1);
  const isShareUsed = last && restAt && spentIn(last) >= restAt && last.endsAt > (refusal?.until ?? 0);
  const since = runs.at(-1)?.endedAt ?? runs.at(-1)?.startedAt ?? now;
  const due: Rest | null = isShareUsed ? { cause: "share", since, until: last.endsAt } : refusal;
  const rest = due && due.until > now ? due : null;
  const listed = windows.slice(-MAX_LISTED_WINDOWS);
  const limits = isPriced
    ? { limitUsd: limit, restAtUsd: restAt, limitTokens: null, restAtTokens: null }
    : { limitUsd: null, restAtUsd: null, limitTokens: limit, restAtTokens: restAt };
  return { unit, windows: listed, ...limits, rest, restUntil: rest?.until ?? null };
}
