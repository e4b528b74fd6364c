import { join } from "node:path";
import { claudeConfigDir } from "../settings/config-dir.ts";

const START = "<!-- pocketdeck todos: added by `pocketdeck todo setup`, removed by its --undo -->";
const END = "<!-- /pocketdeck todos -->";

const RULE = [
  START,
  "For work of three steps or more, keep a todo list that the user can follow from their phone:",
  '- First, `pocketdeck todo set "first step" "second step" "third step"`. Run it again if the plan changes.',
  "- Run `pocketdeck todo doing N` as you start step N, and `pocketdeck todo done N` as you finish it.",
  "- A subagent shares its parent's list, and leaves it alone.",
  END,
];

const BLOCK = /(\r?\n)?<!-- pocketdeck todos:(?:(?!<!--)[\s\S])*?<!-- \/pocketdeck todos -->(\r?\n)?/;

/** One for each command, so that an agent cannot run `setup` or `prune` unasked. */
export const RULE_PERMISSIONS = ["set", "doing", "done", "show", "clear"].map(
  (command) => `Bash(pocketdeck todo ${command}:*)`,
);

export function instructionsPath(): string {
  return join(claudeConfigDir(), "CLAUDE.md");
}

export function hasRule(text: string | null): boolean {
  return BLOCK.test(text ?? "");
}

export function withRule(text: string | null): string {
  if (text && hasRule(text)) return text;
  const newline = text?.includes("\r\n") ? "\r\n" : "\n";
  return `${text ? text + newline : ""}${RULE.join(newline)}${newline}`;
}

/** Undoes `withRule` byte for byte, and keeps what was written around the rule since. */
export function withoutRule(text: string): string {
  const match = BLOCK.exec(text);
  if (!match) return text;
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  const wouldJoinLines = after && /[^\n]$/.test(before);
  return before + (wouldJoinLines ? (match[1] ?? "") : "") + after;
}
