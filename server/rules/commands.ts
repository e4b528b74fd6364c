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
  /** The same, with what `valueIn` leaves of each. */
  values: Place[];
  /** What `tailsOf` finds inside the words. */
  tails: Place[];
}

/** `--output=a`, `of=a` and `@a` may all name the file a. */
const valueIn = (word: string): string => word.replace(/^([\w-]+=)?@?/, "");

export function commandPart(words: string[], cwd: string): CommandPart {
  const places = words.map((word) => locate(word, cwd));
  const values = words.map(
    (word, at) => (valueIn(word) === word && places[at]) || locate(valueIn(word), cwd),
  );
  return { words, places, values, tails: tailsOf(words, cwd) };
}

/** Every file that the words after one may name. */
export function placesAfter(at: number, { places, values }: CommandPart): Place[] {
  return [...new Set([...places.slice(at + 1), ...values.slice(at + 1)])];
}

/** `-o.env`, `-d@.env` and `HEAD:.env` may name a file too, though only their program knows. */
function tailsOf(words: string[], cwd: string): Place[] {
  const tails = words
    .slice(1)
    .flatMap((word) =>
      [/^-[a-z]/i, /^-[a-z\d]+/i, /^.*[=@:]/s].flatMap((head) =>
        head.test(word) ? word.replace(head, "") : [],
      ),
    );
  return [...new Set(tails)].filter(Boolean).map((tail) => locate(tail, cwd));
}

function staysOnHost(pattern: string, word: string): boolean {
  const host = /^\w+:\/\/([^/]+)/.exec(pattern)?.[1];
  return !host || (!word.includes("\\") && textFits(host, URL.parse(word)?.host ?? ""));
}

/** For an allow: the same words in the same order, and any further ones if it is `open`. */
export function covers(wanted: string[], open: boolean, part: CommandPart, cwd: string): boolean {
  if (!open && part.words.length > wanted.length) return false;
  return wanted.every((one, at) => {
    const [word, place, value] = [part.words[at], part.places[at], part.values[at]];
    if (word === undefined || !place || !value || !one.includes("*"))
      return one.normalize() === word?.normalize();
    // A wildcard may not smuggle in an option, nor lead out of its folder or to another host.
    const fits = one.startsWith("-") === word.startsWith("-") && textFits(one, word);
    return fits && surelyAt(one, cwd, place) && surelyAt(valueIn(one), cwd, value) && staysOnHost(one, word);
  });
}

const lettersOf = (word: string): string[] => (/^-\d*[a-z][a-z\d]*$/i.test(word) ? [...word.slice(1)] : []);

/** `-rf`, `-R -f` and `--recursive --force` all give r and f. */
const initialsOf = (word: string): string[] => [
  ...(/(?<=^--)[a-z]|(?<=^-)[a-z\d]+/.exec(folded(word))?.[0] ?? ""),
];

/** For a deny or an ask: the program, with the pattern's other words anywhere after it. Its paths may start at any of `bases`. */
export function resembles([program = "", ...wanted]: string[], part: CommandPart, bases: string[]): Likeness {
  const start = part.words.findIndex((word) => textFits(programOf(program), programOf(word)));
  if (start < 0) return undefined;
  const args = part.words.slice(start + 1);
  const letters = new Set(args.flatMap(lettersOf));
  const initials = new Set(args.flatMap(initialsOf));
  const isThere = (one: string): boolean =>
    one === "*" ||
    args.some((word) => textFits(one.normalize(), word.normalize())) ||
    (lettersOf(one).length > 0 && lettersOf(one).every((letter) => letters.has(letter))) ||
    (!one.startsWith("-") && placesAfter(start, part).some(possiblyAt(one, ...bases)));
  const missing = wanted.filter((one) => !isThere(one));
  if (!missing.length) return start === 0 || isWrapper(part.words) ? "same" : "near";
  const isNear = (one: string): boolean =>
    one.startsWith("-")
      ? initialsOf(one).every((letter) => initials.has(letter))
      : args.some((word) => word.startsWith("-") && word.endsWith(one));
  return missing.every(isNear) ? "near" : undefined;
}
