// Puts Claude Code's calls to the person's rules. Each function gives a ruling only if one applies.
import type { Rules, Ruling } from "../../requests.ts";
import { isAskedByAnother } from "../calls/ask-reason.ts";
import { actOf } from "../calls/rule-subject.ts";
import type { ToolCall } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";

async function consult(
  rules: Rules["guard" | "answer"],
  call: ToolCall,
  { cwd, projectDir }: HookEvent,
  began: string | undefined,
): Promise<Ruling | undefined> {
  const act = actOf(call);
  const session = projectDir ?? began ?? cwd ?? "/";
  const ruling = act && (await rules(act, { session, current: cwd ?? session }));
  return ruling?.effect && ruling;
}

/**
 * Denies and asks are decided before a call runs, which is the only moment that every mode has.
 * `began` is the folder where the session did, in case the event does not say.
 */
export function ruleBeforeCall(
  rules: Rules,
  call: ToolCall,
  event: HookEvent,
  began: string | undefined,
): Promise<Ruling | undefined> {
  return consult(rules.guard, call, event, began);
}

/** An allow stands in for the person only where no other hook or rule has asked for one. */
export async function ruleOnRequest(
  rules: Rules,
  call: ToolCall,
  event: HookEvent,
  began: string,
): Promise<Ruling | undefined> {
  const ruling = await consult(rules.answer, call, event, began);
  return ruling?.effect === "allow" && isAskedByAnother(call) ? undefined : ruling;
}
