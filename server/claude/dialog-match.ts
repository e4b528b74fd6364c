import { basename } from "node:path";
import type { ToolCall } from "./hook-events.ts";
import { type Dialog, squash } from "./screen.ts";
import { questionsOf } from "./tools.ts";

const NO_MATCH = 0;

function commandFits(dialog: Dialog, command: string): boolean {
  // Read from the foot, since the description above the command is the agent's own text.
  const shown = squash(dialog.text.split(/^╌{8,}$/m).at(-2) ?? "");
  return dialog.whole ? shown === squash(command) : shown !== "" && squash(command).endsWith(shown);
}

/** The words by which a dialog names a call. */
function marksOf({ tool, input }: ToolCall): string[] {
  const path = input.file_path ?? input.notebook_path;
  if (typeof path === "string") return [basename(path)];
  if (typeof input.url === "string") return [input.url];
  const values = Object.values(input).filter((value) => typeof value === "string");
  const name = tool.startsWith("mcp__") ? tool.split("__").slice(1, 2) : [];
  return [...name, ...values.map((value) => value.split("\n")[0]?.slice(0, 40) ?? "")];
}

function score(dialog: Dialog, call: ToolCall): number {
  const text = squash(dialog.text);
  const questions = questionsOf(call);
  if (questions) {
    const asked =
      dialog.kind === "question" && questions.some(({ question }) => text.includes(squash(question)));
    return asked ? 1 : NO_MATCH;
  }
  if (call.tool === "ExitPlanMode") return dialog.kind === "plan" ? 1 : NO_MATCH;
  if (dialog.kind !== "tool") return NO_MATCH;
  if (call.tool === "Bash")
    return commandFits(dialog, String(call.input.command)) ? text.length + 1 : NO_MATCH;
  if (dialog.heading.startsWith("Bash command")) return NO_MATCH;
  const marks = marksOf(call).map(squash);
  return marks.every((mark) => text.includes(mark)) ? marks.join("").length : NO_MATCH;
}

/** Which of `candidates` the dialog is about. More than one means that it cannot be told. */
export function matchDialog<T extends { call: ToolCall }>(dialog: Dialog, candidates: T[]): T[] {
  const fits = candidates.map(({ call }) => score(dialog, call));
  const best = Math.max(...fits);
  return candidates.filter((_, at) => best > NO_MATCH && fits[at] === best);
}
