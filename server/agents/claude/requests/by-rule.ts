// Puts an agent's calls to the rules, and keeps what they answered for the history.
import type { Outcome } from "../../../../shared/inbox/contract.ts";
import { MAX_DETAIL_BYTES } from "../../../../shared/inbox/limits.ts";
import { BY_RULE } from "../../../../shared/inbox/rules/describe.ts";
import type { Rules, Ruling } from "../../../inbox/rules/index.ts";
import { newId } from "../../../platform/ids.ts";
import { cardForCall } from "../calls/cards.ts";
import { readTarget } from "../calls/file-change.ts";
import { actOf, nobodyCanBeAsked, withoutContent } from "../calls/rule-subject.ts";
import type { ToolCall } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";
import { guardReply, NO_DECISION } from "../hooks/reply.ts";
import type { Desk } from "./desk.ts";

export function outcomeOf({ effect, why }: Ruling): Outcome {
  const message =
    effect === "ask"
      ? `The user has to approve this, and nobody can be asked in this run. ${why}`
      : `The user has a rule against this: ${why}`;
  return {
    answer: effect === "allow" ? { decision: "allow" } : { decision: "deny", message },
    deviceId: BY_RULE,
    deviceName: why,
    delivery: "unconfirmed",
  };
}

/** Undefined for a call that no rule answers. `began` is where the session did, if the event does not say. */
export function putToRules(
  consult: Rules["guard" | "answer"],
  call: ToolCall,
  { cwd, projectDir }: HookEvent,
  began: string | undefined,
): Promise<Ruling> | undefined {
  const act = actOf(call);
  const session = projectDir ?? began ?? cwd ?? "/";
  return act && consult(act, { session, current: cwd ?? session });
}

export async function recordRuling(
  desk: Desk,
  key: string,
  call: ToolCall,
  event: HookEvent,
  outcome: Outcome,
): Promise<void> {
  // A refused edit's diff would copy a guarded file into the history.
  const shown = outcome.answer.decision === "deny" ? withoutContent(call) : call;
  if (Buffer.byteLength(JSON.stringify(shown)) > MAX_DETAIL_BYTES) return;
  const file = await readTarget(shown, desk.session.cwd);
  desk.record(key, call, event, cardForCall(shown, event.subagent?.type ?? null, file), outcome);
}

export interface Guarded {
  /** What the hook is to print. */
  reply: string;
  /** Stores a refusal, once the call's session is known. */
  record?(desk: Desk): Promise<void>;
}

/** Decides denies and asks before a call runs, which is the only moment that every mode has. */
export async function guardCall(
  rules: Rules,
  call: ToolCall,
  event: HookEvent,
  began: string | undefined,
): Promise<Guarded> {
  const ruling = await putToRules(rules.guard, call, event, began);
  if (!ruling?.effect) return { reply: NO_DECISION };
  if (ruling.effect === "ask" && !nobodyCanBeAsked(event)) return { reply: guardReply("ask", ruling.why) };
  const outcome = outcomeOf(ruling);
  return {
    reply: guardReply("deny", outcome.answer.message ?? ruling.why),
    record: (desk) => recordRuling(desk, `${desk.session.id}/${newId()}`, call, event, outcome),
  };
}
