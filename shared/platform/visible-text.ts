// Controls, bidi overrides, zero-width and other characters that draw nothing or pose as a space.
const HIDDEN = /((?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

export interface TextRun {
  text: string;
  /** True when `text` is the name of a character that would not show. */
  hidden: boolean;
}

function nameOf(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `U+${hex.padStart(4, "0")}`;
}

/** Splits text so that a page can mark each character that could disguise a command. */
export function visibleRuns(text: string): TextRun[] {
  return text
    .split(HIDDEN)
    .map((part, index) => (index % 2 ? { text: nameOf(part), hidden: true } : { text: part, hidden: false }))
    .filter((run) => run.text);
}

export function visibleText(text: string): string {
  return visibleRuns(text)
    .map((run) => (run.hidden ? `⟨${run.text}⟩` : run.text))
    .join("");
}

/** One safe line for a title or a table, cut between characters. */
export function oneLine(text: string, maxCharacters: number): string {
  const flat = text.replace(/\s+/g, " ").trim();
  const characters = Array.from(flat.slice(0, 2 * maxCharacters + 2));
  const cut = characters.length > maxCharacters;
  return visibleText(cut ? `${characters.slice(0, maxCharacters - 1).join("")}…` : flat);
}
