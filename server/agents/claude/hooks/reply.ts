import type { Answer } from "../../../../shared/inbox/contract.ts";
import { lastingPermissions } from "../calls/lasting-rules.ts";
import type { ToolCall } from "../calls/tools.ts";
import { planOf, questionsOf } from "../calls/tools.ts";
import { approvePlan } from "./plan-reply.ts";

/** Ends the hook and leaves the request to the terminal. */
export const NO_DECISION = "";

function decisionFor(call: ToolCall, answer: Answer): object {
  const { decision, message, answers } = answer;
  // Never with `interrupt`: if the terminal said Yes a moment before, that would stop the running tool.
  if (decision === "deny") return { behavior: "deny", message: message || "The user declined this." };
  // For a question and for a plan, Claude Code ignores an allow that does not echo the input.
  const questions = questionsOf(call);
  if (questions) {
    const chosen = questions.map(({ question }, at) => {
      const { picked = [], text } = answers?.[at] ?? {};
      return [question, [...picked, ...(text ? [text] : [])].join(", ")];
    });
    return { behavior: "allow", updatedInput: { ...call.input, answers: Object.fromEntries(chosen) } };
  }
  if (planOf(call) !== undefined) return approvePlan(call, answer);
  return decision === "always"
    ? { behavior: "allow", updatedPermissions: lastingPermissions(call) }
    : { behavior: "allow" };
}

export function hookReply(call: ToolCall, answer: Answer): string {
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision: decisionFor(call, answer) },
  });
}

/** For a call that is about to run. The terminal's dialog shows an ask's reason; the model is told a deny's. */
export function guardReply(decision: "deny" | "ask", reason: string): string {
  return JSON.stringify({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: decision,
      permissionDecisionReason: reason,
    },
  });
}
