import { diffArrays } from "diff";

const ENDING = /(?<!\r)\r*\n/g;

// Matching up two unlike texts takes quadratic time. Past this, every line gets the usual ending.
const MATCH_TIMEOUT_MS = 50;

export function withPlainEndings(text: string): string {
  return text.replace(ENDING, "\n");
}

/** Gives `edited` the line endings of `original`. Where those are mixed, each unchanged line keeps its own. */
export function withEndingsOf(original: string, edited: string): string {
  const endings: string[] = original.match(ENDING) ?? [];
  if (!endings.length) return edited;
  const usual = endings.filter((ending) => ending === "\n").length * 2 >= endings.length ? "\n" : "\r\n";
  const lines = edited.split(ENDING);
  if (endings.every((ending) => ending === usual)) return lines.join(usual);

  const kept = new Map<number, string | undefined>();
  let [before, after] = [0, 0];
  for (const part of diffArrays(original.split(ENDING), lines, { timeout: MATCH_TIMEOUT_MS }) ?? []) {
    if (part.added) after += part.count;
    else if (part.removed) before += part.count;
    else for (const _ of part.value) kept.set(after++, endings[before++]);
  }
  return lines.map((line, at) => (at < lines.length - 1 ? line + (kept.get(at) ?? usual) : line)).join("");
}
