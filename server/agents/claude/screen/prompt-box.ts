import type { Capture } from "../../../tmux/capture.ts";

/** Where typing starts, after `❯ `. */
const FIRST_COLUMN = 2;

// The edge of a box that has scrolled reads "─── ↑ 4 more ───".
const EDGE = /^─{3}/;
const SCROLLED = /^─+ ↑/;

export interface PromptBox {
  /** The rows in screen, with the `!` of shell mode. A hint looks the same as typing. */
  text: string;
  /** Its first rows are out of screen. */
  clipped: boolean;
  /** Whether the cursor has moved into the text. It stays before a placeholder, so such text was typed. */
  typedIn: boolean;
  /** The hints above and below it. */
  around: string;
}

/** Undefined unless a prompt box is at the foot of the screen. */
export function readPromptBox({ text, cursor }: Pick<Capture, "text" | "cursor">): PromptBox | undefined {
  const lines = text.split("\n");
  const [bottom, top = -1] = lines.flatMap((line, row) => (EDGE.test(line) ? row : [])).reverse();
  if (bottom === undefined) return undefined;
  const hasCursor = cursor.row > top && cursor.row < bottom;
  // Another program has taken over, below what Claude Code last drew.
  if (cursor.shown && !hasCursor) return undefined;
  const rows = lines.slice(top + 1, bottom);
  const [first = ""] = rows;
  const opens = top >= 0 && /^[❯!]/.test(first);
  const clipped = !opens && hasCursor && (top < 0 || SCROLLED.test(lines[top] ?? ""));
  const isIndented = (row: string): boolean => !row.slice(0, FIRST_COLUMN).trim();
  if (!(opens || clipped) || !rows.slice(1).every(isIndented)) return undefined;
  const shell = first.startsWith("!") ? "!" : "";
  return {
    text: shell + rows.map((row) => row.slice(FIRST_COLUMN).trimEnd()).join("\n"),
    clipped,
    typedIn: clipped || shell !== "" || (hasCursor && (cursor.row > top + 1 || cursor.column > FIRST_COLUMN)),
    around: [lines[top - 1], ...lines.slice(bottom + 1)].join(" ").replace(/\s+/g, " "),
  };
}

/** The list of agents has a box too, and what is sent from that starts another session. */
export function showsAgentsView(screen: string, { around }: PromptBox): boolean {
  return /^[^\s❯●].{8,12}New sessions: /m.test(screen) || /\bspace to reply\b/.test(around);
}
