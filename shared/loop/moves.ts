import { type Baton, FRESH_BATON, type Gate, type GateOption } from "./baton.ts";
import { blockedGate, roundLimitGate } from "./gates.ts";
import { ROLE_AT } from "./stages.ts";

type PersonEvent =
  | { type: "start"; ticket: string; branch: string | null }
  | { type: "pause" | "resume" | "stop" }
  | { type: "release"; option: GateOption; note: string; maxRounds: number };

/** What came of a turn. Each is ignored unless a role has the baton. */
export type TurnEvent =
  | { type: "finished" }
  | { type: "reviewed"; accepted: boolean; overturned: boolean; check?: Gate; maxRounds: number }
  | { type: "asked"; gate: Gate }
  | { type: "failed"; complaint: string };

/** `held` is a guard of the runner's, which may stop the loop whoever has the baton. */
export type LoopEvent = PersonEvent | TurnEvent | { type: "held"; gate: Gate };

const AFTER: Partial<Record<Baton["state"], Baton["state"]>> = {
  design_requested: "impl_requested",
  impl_requested: "recount_requested",
  recount_requested: "review_requested",
};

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

function findingOf({ kind, question, check }: Gate, { label, effect }: GateOption, note: string): string {
  const log = check ? ` (its log was to go to ${check.saveTo})` : "";
  if (effect === "fail") return `This check failed on the device, and must pass: ${question}${log}\n${note}`;
  return kind === "decision" ? `${question} Decided: ${label}\n${note}` : note;
}

function release(before: Baton, gate: Gate, event: Extract<LoopEvent, { type: "release" }>): Baton {
  const finding = findingOf(gate, event.option, event.note).trim();
  const baton = finding ? { ...before, findings: [...before.findings, finding] } : before;
  switch (event.option.effect) {
    case "pass":
      return handOver(baton, "done");
    case "fail":
      return nextRound(baton, event.maxRounds);
    case "extend":
      return handOver({ ...baton, extraRounds: baton.extraRounds + 1 });
    case "stop":
      return toPerson(baton, null);
    default:
      return handOver(baton);
  }
}

function afterTurn(baton: Baton, event: TurnEvent): Baton {
  switch (event.type) {
    case "finished": {
      const state = AFTER[baton.state];
      return state ? handOver(baton, state) : baton;
    }
    case "asked":
      return toPerson(baton, event.gate);
    case "failed":
      return baton.complaint
        ? toPerson(baton, blockedGate(`The turn failed twice. ${event.complaint}`))
        : { ...baton, complaint: event.complaint };
    case "reviewed": {
      if (baton.state !== "review_requested") return baton;
      const overturns = baton.overturns + Number(event.overturned);
      const counted = { ...baton, reviews: baton.reviews + 1, overturns };
      if (!event.accepted) return nextRound(counted, event.maxRounds);
      return event.check ? toPerson(counted, event.check) : handOver(counted, "done");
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
      return owner === "human" ? baton : afterTurn(baton, event);
  }
}
