import { randomUUID } from "node:crypto";

export interface Paste {
  buffer: string;
  /** To be loaded into the buffer first. */
  content: string;
  /** In tmux's own syntax, as `if-shell` takes it. It holds none of the text but as octal escapes. */
  command: string;
}

const BETWEEN_PASTES = "\x1b[201~\x1b[200~";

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
  return /[^\P{Cc}\t\n\r]/u.test(text)
    ? { buffer, content: "\n", command: `${paste} -s "${octal(text)}"` }
    : { buffer, content: text, command: `${paste} -r` };
}
