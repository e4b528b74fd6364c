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
 * Denies and asks are decided before a call runs, since only that hook fires in every mode. `began` is the
 * session's first folder, for when the event does not name it.
 */
export function ruleBeforeCall(
  rules: Rules,
  call: ToolCall,
  event: HookEvent,
  began: string | undefined,
): Promise<Ruling | undefined> {
  return consult(rules.guard, call, event, began);
}

/** Applies the rules to a request. An allow does not answer one that another hook or an ask rule raised. */
export async function ruleOnRequest(
  rules: Rules,
  call: ToolCall,
  event: HookEvent,
  began: string,
): Promise<Ruling | undefined> {
  const ruling = await consult(rules.answer, call, event, began);
  return ruling?.effect === "allow" && isAskedByAnother(call) ? undefined : ruling;
}
