import type { Excerpt } from "./contract.ts";

/** The start of a text, cut between characters. */
export function excerpt(whole: string, maxCharacters: number): Excerpt {
  if (whole.length <= maxCharacters) return { text: whole, cut: 0 };
  const text = whole.slice(0, maxCharacters).replace(/[\ud800-\udbff]$/, "");
  return { text, cut: whole.length - text.length };
}
