import type { Answer } from "../../shared/inbox/contract.ts";
import type { ToolCall } from "./hook-events.ts";
import { lastingRules } from "./lasting-rules.ts";
import { planOf, questionsOf } from "./tools.ts";

/** Ends the hook and leaves the prompt to the terminal. */
export const NO_DECISION = "";

function decisionFor(call: ToolCall, { decision, message, answers }: Answer): object {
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
  if (planOf(call) !== undefined) {
    const editsStillAsked = { type: "setMode", mode: "default", destination: "session" };
    return { behavior: "allow", updatedInput: call.input, updatedPermissions: [editsStillAsked] };
  }
  return decision === "always"
    ? { behavior: "allow", updatedPermissions: [lastingRules(call)] }
    : { behavior: "allow" };
}

export function hookReply(call: ToolCall, answer: Answer): string {
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision: decisionFor(call, answer) },
  });
}
