import {
  type Baton,
  FAILED_CHECK,
  FRESH_BATON,
  type Gate,
  type GateOption,
  type OpenCheck,
} from "./baton.ts";
import { blockedGate, deviceGate, roundLimitGate } from "./gates.ts";
import { ROLE_AT } from "./role-at.ts";

type PersonEvent =
  | { type: "start"; ticket: string; branch: string | null }
  | { type: "reopen"; left: Baton }
  | { type: "pause" | "resume" | "stop" }
  | { type: "withdraw"; finding: string }
  | { type: "release"; option: GateOption; note: string; maxRounds: number };

/** What came of a run. Each is ignored unless a role has the baton. */
export type RunEvent =
  | { type: "finished" }
  | { type: "reviewed"; accepted: boolean; overturned: boolean; check?: OpenCheck; maxRounds: number }
  | { type: "asked"; gate: Gate }
  | { type: "failed"; complaint: string };

/** `held`: one of the runner's guards opens a gate, whoever has the baton. */
export type LoopEvent = PersonEvent | RunEvent | { type: "held"; gate: Gate };

const AFTER: Partial<Record<Baton["state"], Baton["state"]>> = {
  design_requested: "impl_requested",
  impl_requested: "recount_requested",
  recount_requested: "review_requested",
};

const WHERE_TO_LOOK =
  "Its output is on the loop's page. Fix the cause, or give the role a note, and try again.";

function handOver(baton: Baton, state = baton.state): Baton {
  const owner = baton.ticket && baton.round ? ROLE_AT[state] : "human";
  return { ...baton, state, owner, gate: null, complaint: null };
}

function toPerson(baton: Baton, gate: Gate | null): Baton {
  return { ...baton, owner: "human", gate, complaint: null };
}

function nextRound(baton: Baton, maxRounds: number): Baton {
  const next = handOver({ ...baton, round: baton.round + 1 }, "design_requested");
  return baton.round < maxRounds + baton.extraRounds ? next : toPerson(next, roundLimitGate(baton.round));
}

/** A check that is asked for again keeps its place, and that it has failed. */
function withCheck(checks: OpenCheck[], check: OpenCheck): OpenCheck[] {
  const known = checks.find(({ question }) => question === check.question);
  if (!known) return [...checks, check];
  return checks.map((one) => (one === known ? { ...check, failed: known.failed || check.failed } : one));
}

function nextCheckOrDone(baton: Baton): Baton {
  const [check, ...later] = baton.checks;
  return check ? toPerson(baton, deviceGate(check, !later.length)) : handOver(baton, "done");
}

function failCheck(baton: Baton, { question, check: steps }: Gate, note: string): Baton {
  const log = steps ? ` (its log was to go to ${steps.saveTo})` : "";
  const finding = `${FAILED_CHECK}${question}${log}\n${note}`.trim();
  const checks = withCheck(baton.checks, { question, ...(steps && { steps }), failed: true });
  return {
    ...baton,
    checks,
    findings: baton.findings.includes(finding) ? baton.findings : [...baton.findings, finding],
  };
}

function closeCheck(baton: Baton, { question }: Gate, isWaived: boolean): Baton {
  const holds = (finding: string): boolean => !isWaived || !finding.startsWith(FAILED_CHECK + question);
  const checks = baton.checks.filter((check) => check.question !== question);
  return nextCheckOrDone({ ...baton, checks, findings: baton.findings.filter(holds) });
}

function release(before: Baton, gate: Gate, event: Extract<LoopEvent, { type: "release" }>): Baton {
  const { option, note, maxRounds } = event;
  const decided = gate.kind === "decision" ? [`${gate.question} Decided: ${option.label}`] : [];
  const notes = note ? [...before.notes, note] : before.notes;
  const baton = { ...before, notes, findings: [...before.findings, ...decided] };
  switch (option.effect) {
    case "pass":
    case "waive":
      return closeCheck(before, gate, option.effect === "waive");
    case "fail":
      return nextRound(failCheck(before, gate, note), maxRounds);
    case "extend":
      return handOver({ ...baton, extraRounds: baton.extraRounds + 1 });
    case "stop":
      return toPerson(baton, null);
    default:
      return handOver(baton);
  }
}

function afterRun(before: Baton, event: RunEvent): Baton {
  // A run that failed may never have read its notes.
  const baton = event.type === "failed" ? before : { ...before, notes: [] };
  switch (event.type) {
    case "finished": {
      const state = AFTER[baton.state];
      return state ? handOver(baton, state) : before;
    }
    case "asked":
      return toPerson(baton, event.gate);
    case "failed":
      return baton.complaint
        ? toPerson(baton, blockedGate(`The run failed twice. ${event.complaint} ${WHERE_TO_LOOK}`))
        : { ...baton, complaint: event.complaint };
    case "reviewed": {
      if (baton.state !== "review_requested") return before;
      const overturns = baton.overturns + Number(event.overturned);
      const counted = { ...baton, reviews: baton.reviews + 1, overturns };
      if (!event.accepted) return nextRound(counted, event.maxRounds);
      const checks = event.check ? withCheck(baton.checks, event.check) : baton.checks;
      return nextCheckOrDone({ ...counted, checks });
    }
  }
}

/** Every move of the baton. An event that does not apply returns the same object. */
export function move(baton: Baton, event: LoopEvent): Baton {
  const { owner, gate, reviews, overturns } = baton;
  switch (event.type) {
    case "start": {
      const { ticket, branch } = event;
      if (owner !== "human" || gate) return baton;
      return handOver({ ...FRESH_BATON, ticket, branch, round: 1, reviews, overturns });
    }
    case "reopen":
      if (owner !== "human" || gate) return baton;
      return toPerson({ ...event.left, paused: false, reviews, overturns }, null);
    case "withdraw":
      return { ...baton, findings: baton.findings.filter((finding) => finding !== event.finding) };
    case "pause":
      return { ...baton, paused: true };
    case "resume":
      return { ...(owner === "human" && !gate ? handOver(baton) : baton), paused: false };
    case "stop":
      return owner === "human" && !gate ? baton : toPerson(baton, null);
    case "release":
      return gate ? release(baton, gate, event) : baton;
    case "held":
      return toPerson(baton, event.gate);
    default:
      return owner === "human" ? baton : afterRun(baton, event);
  }
}
