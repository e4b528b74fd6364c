import { diffArrays } from "diff";
import { MAX_STYLED_CHARACTERS, type Row, type Span } from "./diff-rows.ts";

const WORD = /[\p{L}\p{M}\p{N}_]+|\s+|./gsu;

// Lines that differ by more than this, or share less than this, are rewrites. Marks would only be noise.
const MAX_CHANGED_WORDS = 40;
const MIN_SHARED = 0.3;

/** What in a row differs from its partner. */
export function changedWords({ sign, text, partner }: Row): Span[] {
  if (partner === undefined || Math.max(text.length, partner.length) > MAX_STYLED_CHARACTERS) return [];
  const [before, after] = sign === "-" ? [text, partner] : [partner, text];
  const limit = { maxEditLength: MAX_CHANGED_WORDS };
  const parts = diffArrays<string>(before.match(WORD) ?? [], after.match(WORD) ?? [], limit) ?? [];
  const spans: Span[] = [];
  let [from, shared] = [0, 0];
  for (const { added, removed, value } of parts) {
    if (sign === "-" ? added : removed) continue;
    const words = value.join("");
    if (added || removed) spans.push({ from, to: from + words.length, name: "diff-word" });
    else shared += words.trim().length;
    from += words.length;
  }
  return shared >= MIN_SHARED * Math.min(before.trim().length, after.trim().length) ? spans : [];
}
