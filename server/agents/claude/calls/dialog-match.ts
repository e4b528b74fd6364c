import { basename } from "node:path";
import { type Dialog, RULE, squash } from "../screen/screen.ts";
import type { ToolCall } from "./tools.ts";
import { questionsOf } from "./tools.ts";

const NO_MATCH = 0;
const FILE_QUESTION = /^Doyouwantto(?:makethiseditto|create|overwrite)([^…]+)\?$/;

function commandFits(dialog: Dialog, command: string): boolean {
  // Read from the foot, since the description above the command is the agent's own text.
  const shown = squash(dialog.text.split(RULE).at(-2) ?? "");
  return dialog.whole ? shown === squash(command) : shown !== "" && squash(command).endsWith(shown);
}

function fileNameOf({ input }: ToolCall): string | undefined {
  const path = input.file_path ?? input.notebook_path;
  return typeof path === "string" ? squash(basename(path)) : undefined;
}

/**
 * Whether a dialog names this call's file or URL. Only for dialogs in Claude Code's own words, since a diff
 * can name any.
 */
function subjectFits(dialog: Dialog, call: ToolCall): boolean | undefined {
  const sections = dialog.text.split(RULE).map(squash);
  const [, file] = FILE_QUESTION.exec(sections.at(-1) ?? "") ?? [];
  if (file) return file === fileNameOf(call);
  if (!dialog.whole || !dialog.heading.startsWith("Fetch") || !sections[1]?.startsWith("url:"))
    return undefined;
  const url = squash(String(call.input.url));
  return [url, `${url}/`].some((shown) => sections[1]?.startsWith(`url:${shown}prompt:`));
}

/** The words by which any other dialog names a call. */
function marksOf(call: ToolCall): string[] {
  const { tool, input } = call;
  const file = fileNameOf(call);
  if (file !== undefined) return [file];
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
  const fits = subjectFits(dialog, call);
  if (fits !== undefined) return fits ? 1 : NO_MATCH;
  const marks = marksOf(call).map(squash);
  return marks.every((mark) => text.includes(mark)) ? marks.join("").length : NO_MATCH;
}

/** Which of `candidates` the dialog is about. More than one means that it cannot be told. */
export function matchDialog<T extends { call: ToolCall }>(dialog: Dialog, candidates: T[]): T[] {
  const fits = candidates.map(({ call }) => score(dialog, call));
  const best = Math.max(...fits);
  return candidates.filter((_, at) => best > NO_MATCH && fits[at] === best);
}
