import { homedir } from "node:os";
import type { ParsedScript, Word, WordPart } from "unbash";
import { MAX_COMMAND_WORDS } from "../../../../shared/inbox/rules/limits.ts";
import { withHome } from "../syntax/paths.ts";

/** A word as its program will get it, as far as that can be told beforehand. */
export interface Arg {
  /** With `*` for any wildcard, and `**` for what is not known. */
  text: string;
  unknown?: boolean;
  /** Not known and not quoted, so it may turn into options. */
  splits?: boolean;
  /** The command that prints it. */
  from?: Invocation;
}

/** One program that a call starts. */
export interface Invocation {
  program: string;
  args: Arg[];
  /** It ends in `**` after a `cd` to a folder that is not known. */
  cwd: string;
  /** The script file or package script in which it stands. */
  script?: string;
}

export interface Scope {
  cwd: string;
  variables: Map<string, Arg[]>;
  /** The first command of a substitution. */
  firstOf(script: ParsedScript | undefined): Invocation | undefined;
}

export const textsOf = (args: Arg[]): string[] => args.map(({ text }) => text);

/** Where `mktemp` and the like put a new file: nowhere that a rule guards. */
const SCRATCH = "/tmp/new-scratch-file";
const UNKNOWN: Arg = { text: "**", unknown: true, splits: true };

function variable(name: string, { cwd, variables }: Scope): Arg[] {
  const usual = new Map(Object.entries({ HOME: homedir(), PWD: cwd, TMPDIR: SCRATCH, $: "1", "?": "0" }));
  const text = usual.get(name);
  return variables.get(name) ?? [text ? { text } : UNKNOWN];
}

/** `a{b,c}` gives ab and ac. */
export function withoutBraces(text: string): string[] {
  const [, before, inside, after] = /^([^{]*)\{([^{}]*,[^{}]*)\}([^{]*)$/.exec(text) ?? [];
  return inside?.split(",").map((one) => before + one + after) ?? [text.replace(/\{.*\}/, "*")];
}

/** A branch's name is one word, and never starts with a dash. */
const namesBranch = ({ program, args }: Invocation): boolean =>
  program === "git" && /^(branch --show-current|rev-parse --abbrev-ref HEAD)$/.test(textsOf(args).join(" "));

function expandPart(part: WordPart, scope: Scope): Arg[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ text: part.value }];
    case "DoubleQuoted":
    case "LocaleString":
      return joined(part.parts, scope).map((arg) => ({ ...arg, splits: false }));
    case "Glob":
    case "ExtendedGlob":
      return [{ text: "*" }];
    case "BraceExpansion":
      return withoutBraces(part.text).map((text) => ({ text }));
    case "SimpleExpansion":
      return variable(part.text.slice(1), scope);
    case "ParameterExpansion":
      return part.operation || part.prefix || part.index ? [UNKNOWN] : variable(part.parameter, scope);
    case "CommandExpansion": {
      const from = scope.firstOf(part.script);
      if (from?.program === "pwd") return [{ text: scope.cwd }];
      if (from?.program === "date") return [{ text: "0" }];
      if (from && namesBranch(from)) return [{ ...UNKNOWN, splits: false, from }];
      return [from?.program === "mktemp" ? { text: SCRATCH } : { ...UNKNOWN, from }];
    }
    case "ArithmeticExpansion":
      return [{ text: "0" }];
    case "ProcessSubstitution":
      return [{ text: "/dev/fd/0", unknown: true }];
  }
}

function joined(parts: readonly WordPart[], scope: Scope): Arg[] {
  let args: Arg[] = [{ text: "" }];
  for (const part of parts) {
    const tails = expandPart(part, scope);
    const tooMany = args.length * tails.length > MAX_COMMAND_WORDS;
    args = args.flatMap((head) =>
      (tooMany ? [UNKNOWN] : tails).map((tail) =>
        head.text ? { text: head.text + tail.text, unknown: head.unknown || tail.unknown } : tail,
      ),
    );
  }
  return args;
}

/** Several for braces, for a loop's variable, and for a variable that holds several words. */
export function expand(word: Word, scope: Scope): Arg[] {
  const args = word.parts ? joined(word.parts, scope) : [{ text: word.value }];
  if (word.text.startsWith("~")) return args.map((arg) => ({ ...arg, text: withHome(arg.text) }));
  if (!/^\$\{?\w+\}?$/.test(word.text)) return args;
  return args.flatMap((arg) => arg.text.split(/\s+/).map((text) => ({ ...arg, text })));
}

/** Stands as the program of such words. No file can have this name. */
export const INLINE_CODE = "/code";

/** The words of code in another language, any of which may be a command or a path. */
export function wordsInCode(code: string): Arg[] {
  return (code.match(/[\p{L}\p{M}\p{N}_./~+-]+/gu) ?? []).map((text) => ({ text }));
}
