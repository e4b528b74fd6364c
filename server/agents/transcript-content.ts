// Builds what a conversation shows, within its limits, from the pieces that an agent has read.
import { stripVTControlCharacters } from "node:util";
import type { Hunk } from "../../shared/platform/contract.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { CallAct, Content, FileDiff } from "../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../shared/sessions/conversation/excerpt.ts";
import { MAX_TEXT_CHARACTERS, MAX_TOOL_CHARACTERS } from "../../shared/sessions/conversation/limits.ts";
import { MAX_TITLE_CHARACTERS } from "../../shared/sessions/limits.ts";

/** No other type is ever served: an SVG or HTML could hold a script. */
export const PICTURE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

/** The usual runners, at the start of a command or of a part of it. */
const RUNS_TESTS =
  /(^|[;&|] ?)((npm|pnpm|yarn|bun)( run)? test|(npx |uv run |python3? -m )?(vitest|jest|pytest|rspec)|(go|cargo|swift|make) test)(?![\w.-])/;

/**
 * Drops what is harmless and would be marked as a hidden character: colours, the CR of a line's end,
 * and the marks inside an emoji. Never for a call's input, which is shown exactly.
 */
export function readable(text: string): string {
  return stripVTControlCharacters(text).replace(
    /\r(?=\n)|(?<=\p{Emoji}\ufe0f?)(?:\ufe0f|\u200d(?=\p{Emoji}))/gu,
    "",
  );
}

export function note(title: string, text = "", failed = false): Content & { kind: "note" } {
  const body = excerpt(readable(text).trim(), MAX_TEXT_CHARACTERS);
  return { kind: "note", title: oneLine(title, MAX_TITLE_CHARACTERS), failed, ...body };
}

export function said(kind: "prompt" | "reply" | "thinking", text: string): Content[] {
  return text.trim() ? [{ kind, ...excerpt(readable(text).trim(), MAX_TEXT_CHARACTERS) }] : [];
}

export function commandAct(command: string): CallAct {
  return { type: RUNS_TESTS.test(command) ? "test" : "command" };
}

/** A tool's arguments, one to a line. */
export function inputText(input: object): string {
  return Object.entries(input)
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");
}

export function fittedDiff(path: string, hunks: Hunk[]): FileDiff {
  let room = MAX_TOOL_CHARACTERS;
  let cutLines = 0;
  const fits = (line: string): boolean => {
    room -= line.length + 1;
    if (room < 0) cutLines++;
    return room >= 0;
  };
  const shown = hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.filter(fits) }));
  return { path, hunks: shown.filter(({ lines }) => lines.length), cutLines };
}
