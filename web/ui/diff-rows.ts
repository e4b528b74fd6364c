import type { Hunk } from "../../shared/platform/contract.ts";

export interface Row {
  /** "+", "-", " ", "\" for a note on the last newline, or "@" for the head of a hunk. */
  sign: string;
  /** In the new file; for a removed line, in the old one. */
  number?: number;
  text: string;
  /** The line ends in CRLF. */
  carriageReturn?: boolean;
  /** The text of the line that replaces this one, or that this one replaces. */
  partner?: string;
}

/** A stretch of a row's text, and the CSS class that it gets. */
export interface Span {
  from: number;
  to: number;
  name: string;
}

/** Longer lines are generated ones, and get no colours or marks. */
export const MAX_STYLED_CHARACTERS = 1000;

export function countLines(hunks: Hunk[], sign: string): number {
  return hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(sign)).length, 0);
}

/** Pairs each run of added lines with the removed ones before it, in order. */
function pairUp(rows: Row[]): void {
  let removed: Row[] = [];
  let added = 0;
  for (const row of rows) {
    if (row.sign === " " || (row.sign === "-" && added)) [removed, added] = [[], 0];
    if (row.sign === "-") removed.push(row);
    const old = row.sign === "+" && removed[added++];
    if (old) [old.partner, row.partner] = [row.text, old.text];
  }
}

export function rowsOf(hunk: Hunk): Row[] {
  let [before, after] = [hunk.oldStart, hunk.newStart];
  const rows = hunk.lines.map((line): Row => {
    const sign = line.charAt(0);
    const number = sign === "\\" ? undefined : sign === "-" ? before++ : after++;
    if (sign === " ") before++;
    const carriageReturn = line.endsWith("\r");
    return { sign, number, carriageReturn, text: line.slice(1, carriageReturn ? -1 : undefined) };
  });
  pairUp(rows);
  const text = `Added ${countLines([hunk], "+")}, removed ${countLines([hunk], "-")}`;
  return [{ sign: "@", text }, ...rows];
}

/** Cuts text wherever a span begins or ends. Joined again, the pieces are always the whole text. */
export function piecesOf(text: string, spans: Span[]): { text: string; names: string }[] {
  const insideCharacter = (at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;
  const edges = new Set([0, text.length, ...spans.flatMap(({ from, to }) => [from, to])]);
  const cuts = [...edges].filter((at) => !insideCharacter(at)).sort((a, b) => a - b);
  return cuts.slice(1).map((end, at) => {
    const start = cuts[at] as number;
    const over = spans.filter(({ from, to }) => from <= start && start < to);
    return { text: text.slice(start, end), names: over.map(({ name }) => name).join(" ") };
  });
}
