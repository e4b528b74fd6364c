import { folded } from "../../shared/folded.ts";
import { locate, type Place, possiblyAt, surelyAt } from "./paths.ts";
import { isWrapper, programOf } from "./programs.ts";
import { textFits } from "./wildcards.ts";

/** `near`: it may well be the same thing, written another way. */
export type Likeness = "same" | "near" | undefined;

export interface CommandPart {
  words: string[];
  /** Each word, taken as a path. */
  places: Place[];
}

export function commandPart(words: string[], cwd: string): CommandPart {
  return { words, places: words.map((word) => locate(word, cwd)) };
}

/** For an allow: the same words in the same order. A last `*` stands for any further ones. */
export function covers(pattern: string[], { words, places }: CommandPart, cwd: string): boolean {
  const open = pattern.at(-1) === "*";
  const wanted = open ? pattern.slice(0, -1) : pattern;
  if (!open && words.length > wanted.length) return false;
  return wanted.every((one, at) => {
    const [word, place] = [words[at], places[at]];
    if (word === undefined || !place || !one.includes("*")) return one.normalize() === word?.normalize();
    // A wildcard may not smuggle in an option, nor lead out of its folder.
    return one.startsWith("-") === word.startsWith("-") && textFits(one, word) && surelyAt(one, cwd, place);
  });
}

const lettersOf = (word: string): string[] => (/^-[a-z]+$/i.test(word) ? [...word.slice(1)] : []);

/** `-rf`, `-R -f` and `--recursive --force` all give r and f. */
const initialsOf = (word: string): string[] => [
  ...(/(?<=^--)[a-z]|(?<=^-)[a-z]+/.exec(folded(word))?.[0] ?? ""),
];

/** For a deny or an ask: the program, with the pattern's other words anywhere after it. */
export function resembles([program = "", ...wanted]: string[], part: CommandPart, cwd: string): Likeness {
  const start = part.words.findIndex((word) => textFits(programOf(program), programOf(word)));
  if (start < 0) return undefined;
  const args = part.words.slice(start + 1);
  const letters = new Set(args.flatMap(lettersOf));
  const initials = new Set(args.flatMap(initialsOf));
  const isThere = (one: string): boolean =>
    one === "*" ||
    args.some((word) => textFits(one.normalize(), word.normalize())) ||
    (lettersOf(one).length > 0 && lettersOf(one).every((letter) => letters.has(letter))) ||
    (!one.startsWith("-") && part.places.slice(start + 1).some(possiblyAt(one, cwd)));
  const missing = wanted.filter((one) => !isThere(one));
  if (!missing.length) return start === 0 || isWrapper(part.words) ? "same" : "near";
  const isNear = (one: string): boolean =>
    one.startsWith("-") && initialsOf(one).every((letter) => initials.has(letter));
  return missing.every(isNear) ? "near" : undefined;
}
