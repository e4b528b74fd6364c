import { randomUUID } from "node:crypto";
import { capturePane, MARK_FORMAT } from "./capture.ts";
import type { PaneRef } from "./panes.ts";
import { tmux } from "./tmux.ts";

/** A pane, by its id or as the active one of a session. */
export type Target = Pick<PaneRef, "socket" | "id">;

export interface Paste {
  buffer: string;
  /** To be loaded into the buffer first. */
  content: string;
  /** In tmux's own syntax, as `if-shell` takes it. It holds none of the text but as octal escapes. */
  command: string;
}

const BETWEEN_PASTES = "\x1b[201~\x1b[200~";

export const hasControlKeys = (text: string): boolean => /[^\P{Cc}\t\n\r]/u.test(text);

const octal = (text: string): string =>
  [...Buffer.from(text)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");

/**
 * From tmux 3.7, `paste-buffer` writes a buffer's control bytes as text, such as `^[`. Every version
 * writes the line separator as it is, so keys go as the separator of a buffer with one empty line.
 * A list of texts is that many bracketed pastes, with the brackets between them as the separator.
 */
export function preparePaste(paneId: string, text: string | string[], bracketed: boolean): Paste {
  const buffer = `pocketdeck-${randomUUID()}`;
  const paste = `paste-buffer -d -b ${buffer} -t ${paneId}`;
  if (typeof text !== "string") {
    const content = text.map((piece) => piece.replaceAll("\n", "\r")).join("\n");
    return { buffer, content, command: `${paste} -p -s "${octal(BETWEEN_PASTES)}"` };
  }
  if (bracketed) return { buffer, content: text, command: `${paste} -p` };
  return hasControlKeys(text)
    ? { buffer, content: "\n", command: `${paste} -s "${octal(text)}"` }
    : { buffer, content: text, command: `${paste} -r` };
}

interface TypingOptions {
  bracketed?: boolean;
  endCopyMode?: boolean;
  /** From a capture. tmux checks it and writes in one step, so no delay can put the text on another screen. */
  ifMark?: string;
}

/**
 * Writes to the pane's program, and says whether it did. Unlike `send-keys`, a buffer is not
 * swallowed by copy mode, and `synchronize-panes` does not repeat it in other panes.
 */
export async function typeInPane(
  { socket, id }: Target,
  text: string | string[],
  { bracketed = false, endCopyMode, ifMark }: TypingOptions = {},
): Promise<boolean> {
  const { buffer, content, command } = preparePaste(id, text, bracketed);
  // In copy mode, tmux leaves a paste's brackets out, and each of its lines would be entered.
  const before = endCopyMode || bracketed || Array.isArray(text) ? `copy-mode -q -t ${id} ; ` : "";
  const condition = ifMark === undefined ? "1" : `#{==:${MARK_FORMAT},${ifMark}}`;
  const giveUp = `delete-buffer -b ${buffer} ; display-message -p changed`;
  const commands = [
    ["load-buffer", "-b", buffer, "-"],
    ["if-shell", "-F", "-t", id, condition, before + command, giveUp],
  ];
  return (await tmux(socket, commands, content)) === "";
}

/** Presses keys only on a screen that `fits`, and says whether it did. */
export async function pressIf(
  pane: PaneRef,
  keys: string,
  fits: (screen: string) => boolean,
): Promise<boolean> {
  const { text, mark } = await capturePane(pane);
  return fits(text) && typeInPane(pane, keys, { ifMark: mark });
}
