// Texts here are bytes read as Latin-1, so that a start file in any encoding comes back as it was.

const MARK = "# added by `pocketdeck shell install`";

/**
 * `(made N)` counts what installing had to create: the file, then its folders. So uninstalling can remove
 * them even without the data folder.
 */
const LINE = /(\r?\n)?[^\r\n]*# added by `pocketdeck shell install`(?: \(made (\d+)\))?(\r?\n)?/;

export function hasLine(text: string, code: string): boolean {
  return text.includes(`${code} ${MARK}`);
}

export function hasAnyLine(text: string): boolean {
  return text.includes(MARK);
}

/** With `code` as its last line, in place of an earlier one. */
export function withLine(text: string, code: string, made = 0): string {
  const before = withoutLine(text);
  const count = made || before.made;
  return `${before.text && `${before.text}\n`}${code} ${MARK}${count ? ` (made ${count})` : ""}\n`;
}

/** Undoes `withLine` byte for byte, and keeps what was written around the line since. */
export function withoutLine(text: string): { text: string; made: number } {
  const match = hasAnyLine(text) && LINE.exec(text);
  if (!match) return { text, made: 0 };
  const [line, opening = "", made = "0"] = match;
  // A carriage return before our own new line is the user's.
  const before =
    text.slice(0, match.index) + (opening.length === 2 && !match[3]?.startsWith("\r") ? "\r" : "");
  const after = text.slice(match.index + line.length);
  const wouldJoinLines = after && /[^\n]$/.test(before);
  return { text: withoutLine(before + (wouldJoinLines ? "\n" : "") + after).text, made: Number(made) };
}
