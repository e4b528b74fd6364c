import type { Loop, Rest, Round, Run, Usage } from "./contract.ts";
import { ROLE_AT } from "./role-at.ts";
import { OWNER_NAMES, STAGE_NAMES } from "./stages.ts";

export interface Standing {
  label: string;
  tone: "waiting" | "good" | "bad" | "neutral";
  detail: string;
}

/** Where a loop stands, in the same words for the CLI and the app. */
export function describeLoop({
  baton,
  problem,
  activity,
}: Pick<Loop, "baton" | "problem" | "activity">): Standing {
  if (problem) return { label: "Halted", tone: "bad", detail: problem };
  const { gate, state, owner, paused, ticket } = baton;
  if (gate) return { label: "Needs you", tone: "waiting", detail: gate.question };
  if (state === "done") return { label: "Done", tone: "neutral", detail: "The work was accepted." };
  if (!ticket) return { label: "Ready", tone: "neutral", detail: "Waiting for a ticket." };
  const run = `the ${STAGE_NAMES[state]} of round ${baton.round}`;
  if (owner === "human") return { label: "Stopped", tone: "neutral", detail: `Resume for ${run}.` };
  if (activity?.kind === "running") {
    const detail = `Running ${run}.${paused ? " It pauses after that." : ""}`;
    return { label: "Working", tone: "good", detail };
  }
  if (paused) return { label: "Paused", tone: "neutral", detail: `Resume for ${run}.` };
  if (!activity) return { label: "Due", tone: "neutral", detail: `Next is ${run}.` };
  const label = activity.kind === "resting" ? "Resting" : "Waiting";
  return { label, tone: "neutral", detail: activity.reason };
}

export const REST_REASONS: Record<Rest["cause"], string> = {
  passing: "The API is limiting requests for now.",
  spent: "The account's quota is spent.",
  share: "Leaving the rest of the quota to you.",
};

export function describeVerdict(round: Round): Omit<Standing, "detail"> | undefined {
  if (round.failedOnDevice) return { label: "Failed on the device", tone: "bad" };
  if (round.verdict === "revise") return { label: "Sent back", tone: "neutral" };
  if (round.verdict === "check") return { label: "Not checked yet", tone: "waiting" };
  if (!round.verdict) return undefined;
  return { label: round.checkWaived ? "Accepted, check waived" : "Accepted", tone: "good" };
}

export const CHECK_STEPS = [
  ["input", "Do"],
  ["screen", "Watch"],
  ["log", "Collect"],
  ["saveTo", "Save to"],
] as const;

const OUTCOME_NAMES: Record<NonNullable<Run["outcome"]>, string> = {
  ok: "Finished",
  bad_output: "Bad output",
  failed: "Failed",
  broke_rule: "Broke a rule",
  rate_limited: "Rate limited",
  stopped: "Stopped",
  interrupted: "Interrupted",
};

export function describeOutcome({ outcome }: Run): string {
  return outcome ? OUTCOME_NAMES[outcome] : "Running";
}

interface Scale {
  limit: number | null;
  restAt: number | null;
  spentIn(window: Usage["windows"][number]): number;
  format(amount: number): string;
}

/** A quota in its own unit. */
export function scaleOf(usage: Usage): Scale {
  return usage.unit === "usd"
    ? { limit: usage.limitUsd, restAt: usage.restAtUsd, spentIn: ({ costUsd }) => costUsd, format: formatUsd }
    : {
        limit: usage.limitTokens,
        restAt: usage.restAtTokens,
        spentIn: ({ tokens }) => tokens,
        format: formatTokens,
      };
}

export function describeLimit(usage: Usage): string {
  const { limit, restAt, format } = scaleOf(usage);
  return limit && restAt
    ? `The limit is ${format(limit)}, and the loop rests at ${format(restAt)}.`
    : "The size of the limit is not known yet.";
}

export function formatTokens(count: number): string {
  return `${Math.round(count).toLocaleString()} tokens`;
}

export function describeRun({ stage }: Run): string {
  return `${OWNER_NAMES[ROLE_AT[stage]]}: ${STAGE_NAMES[stage]}`;
}

export function formatUsd(amount: number): string {
  return `$${amount.toFixed(amount && amount < 0.1 ? 3 : 2)}`;
}
