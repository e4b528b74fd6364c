import { edgeRows } from "./screen.ts";

/** Where typing starts, after `❯ `. */
const FIRST_COLUMN = 2;

/** `unsure`: it shows text, and the cursor is elsewhere, so a hint cannot be told from typing. */
export type BoxContent = "empty" | "text" | "shell" | "unsure";

/** What the prompt box holds, on a screen that shows one. The cursor, though hidden, stays before a hint. */
export function readPromptBox(screen: string, cursor: { row: number; column: number }): BoxContent {
  const lines = screen.split("\n");
  const [top = 0, bottom = 0] = edgeRows(lines).slice(-2);
  const box = lines.slice(top + 1, bottom).join("\n");
  if (box.startsWith("!")) return "shell";
  if (!box.slice(1).trim()) return "empty";
  if (cursor.row <= top || cursor.row >= bottom) return "unsure";
  return cursor.row === top + 1 && cursor.column <= FIRST_COLUMN ? "empty" : "text";
}
