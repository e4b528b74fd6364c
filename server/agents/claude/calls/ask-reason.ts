import { type Dialog, RULE } from "../screen/screen.ts";
import type { ToolCall } from "./tools.ts";

/**
 * Claude Code proposes no rule when another hook, or an ask rule, made it ask. The reason is then in
 * the dialog alone: no payload has it, and the transcript gets it only after the answer.
 */
export function mayHaveReason({ suggestions }: ToolCall): boolean {
  return !suggestions?.length;
}

/**
 * Whether another hook or an ask rule made Claude Code ask. The payload then has no `suggestions`, not even
 * an empty list.
 */
export function isAskedByAnother({ suggestions }: ToolCall): boolean {
  return suggestions === undefined;
}

/** Why Claude Code asks, if its dialog says. */
export function reasonIn({ text }: Dialog): string | undefined {
  const sections = text.split(RULE);
  // It stands beside the question, or above a file's diff. The other parts hold the agent's own text.
  const aboutFile = /^\s*(Create|Edit|Overwrite) (file|notebook)/.test(text);
  const quoted = (sections.at(aboutFile ? 0 : -1) ?? "").matchAll(/^\s*│ ?(.*)$/gm);
  const reason = [...quoted].map(([, line]) => line).join(" ");
  return reason.replace(/^(Hook \S+ requires confirmation[^:]*:) /, "$1\n").trim() || undefined;
}
