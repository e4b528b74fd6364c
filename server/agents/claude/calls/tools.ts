import { basename } from "node:path";
import { z } from "zod";
import type { Question } from "../../../../shared/inbox/contract.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
  /** The grants that Claude Code proposes with a request. */
  suggestions?: unknown[];
  /** Where the agent's shell is, with a request. */
  cwd?: string;
  /** Why one of pocketdeck's rules has it asked. */
  guard?: string;
}

const Questions = z
  .array(
    z.object({
      question: z.string(),
      header: z.string().catch(""),
      multiSelect: z.boolean().catch(false),
      options: z.array(z.object({ label: z.string(), description: z.string().catch("") })),
    }),
  )
  .min(1);

export function questionsOf({ tool, input }: ToolCall): Question[] | undefined {
  if (tool !== "AskUserQuestion") return undefined;
  return Questions.safeParse(input.questions).data?.map(({ multiSelect, ...rest }) => ({
    ...rest,
    multiple: multiSelect,
  }));
}

export function planOf({ tool, input }: ToolCall): string | undefined {
  if (tool !== "ExitPlanMode") return undefined;
  return typeof input.plan === "string" ? input.plan : "";
}

/** One line for a list or a notification, such as "Bash: npm test". */
export function describeCall(call: ToolCall): string {
  const { input } = call;
  const question = questionsOf(call)?.[0]?.question;
  if (question) return oneLine(question, MAX_TITLE_CHARACTERS);
  const plan = planOf(call);
  const path = input.file_path ?? input.notebook_path;
  const subject = [
    plan
      ?.trimStart()
      .split("\n", 1)[0]
      ?.replace(/^#+\s*/, ""),
    input.command,
    input.url,
    typeof path === "string" && basename(path),
    input.pattern,
    input.query,
    input.description,
  ].find((value) => value && typeof value === "string");
  const name = plan === undefined ? call.tool.replace(/^mcp__(.+?)__/, "$1 · ") : "Plan";
  return oneLine(subject ? `${name}: ${subject}` : name, MAX_TITLE_CHARACTERS);
}

/** Equal for the events of one call: a permission request does not carry the call's id. */
export function callSignature({ tool, input }: ToolCall): string {
  return JSON.stringify([tool, input]);
}
