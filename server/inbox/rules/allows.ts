// Allows are narrow: every part of a call must be understood, and covered to the letter.
import { isAbsolute, resolve } from "node:path";
import { type Act, type Folders, RULE_TOOLS } from "../../../shared/inbox/rules/act.ts";
import type { RuleDraft } from "../../../shared/inbox/rules/contract.ts";
import { folded } from "../../../shared/platform/folded.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { isWithin, kindOf, locate, surelyAt } from "./syntax/paths.ts";
import { hasSubcommands, programOf } from "./syntax/programs.ts";
import { readPattern, readShell } from "./syntax/shell.ts";
import { textFits } from "./syntax/wildcards.ts";

/** One thing that a call does. */
interface Part {
  tool: string;
  text: string;
  words?: string[];
  path?: string;
  host?: string;
}

export interface Coverage {
  /** The rules that cover some part of the call. */
  matched: RuleDraft[];
  /** Why it is not allowed, if it is not. */
  gap: string | undefined;
}

function partsOf(act: Act): { parts: Part[]; doubt?: string } {
  if (act.type === "other") return { parts: [{ tool: act.tool, text: act.tool }] };
  const tool = RULE_TOOLS[act.type];
  if (act.type === "command") {
    const { commands, files, doubt } = readShell(act.command);
    const parts = [
      ...commands.map((words) => ({ tool, text: words.join(" "), words })),
      ...files.map((file) => ({ tool: file.tool, text: file.path, path: file.path })),
    ];
    return { parts, doubt };
  }
  if (act.type !== "fetch") return { parts: [{ tool, text: act.path, path: act.path }] };
  const url = URL.parse(act.url);
  const isPlain = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  return {
    parts: [{ tool, text: act.url, host: url?.host }],
    doubt: isPlain ? undefined : "It is not a plain web address.",
  };
}

/** `--output=a`, `of=a` and `@a` may all name the file a. */
const valueIn = (word: string): string => word.replace(/^([\w-]+=)?@?/, "");

function staysOnHost(pattern: string, word: string): boolean {
  const host = /^\w+:\/\/([^/]+)/.exec(pattern)?.[1];
  return !host || (!word.includes("\\") && textFits(host, URL.parse(word)?.host ?? ""));
}

/** The same words in the same order, and any further ones if it is `open`. */
function wordsFit(wanted: string[], open: boolean, words: string[], cwd: string): boolean {
  if (!open && words.length > wanted.length) return false;
  return wanted.every((one, at) => {
    const word = words[at];
    if (word === undefined || !one.includes("*")) return one.normalize() === word?.normalize();
    // A wildcard may not smuggle in an option, nor lead out of its folder or to another host.
    return (
      one.startsWith("-") === word.startsWith("-") &&
      textFits(one, word) &&
      surelyAt(one, cwd, locate(word, cwd)) &&
      surelyAt(valueIn(one), cwd, locate(valueIn(word), cwd)) &&
      staysOnHost(one, word)
    );
  });
}

/** Whether the words hold a relative path, which after a `cd` is another file than the rule meant. */
function namesNearbyFile(words: string[], cwd: string): boolean {
  // In `npm test` and `npm run build`, a folder of that name is a coincidence.
  const verbs = hasSubcommands(programOf(words[0] ?? "")) ? (words[1] === "run" ? 3 : 2) : 1;
  return words.map(valueIn).some((word, at) => {
    if (!word || isAbsolute(word) || /^(-|\w+:\/\/)/.test(word)) return false;
    return word.includes("/") || (at >= verbs && kindOf(resolve(cwd, word)) !== undefined);
  });
}

function covers({ tool, pattern, project }: RuleDraft, part: Part, { session, current }: Folders): boolean {
  if (!textFits(folded(tool), folded(part.tool))) return false;
  const base = project ?? session;
  if (part.words) {
    // In `find . -name '*'`, the star is one word.
    const open = /\s\*$/.test(pattern);
    const wanted = readPattern(pattern).slice(0, open ? -1 : undefined);
    if (!wordsFit(wanted, open, part.words, current)) return false;
    return current === base || !namesNearbyFile(part.words.slice(0, wanted.length), current);
  }
  // A folder stands for all that is in it.
  if (part.path !== undefined) return surelyAt(`${pattern || "**"}/**`, base, locate(part.path, current));
  return !pattern || (part.host !== undefined && textFits(pattern, part.host));
}

/** Call it inside `withLookups`. */
export function coverage(allows: RuleDraft[], act: Act, folders: Folders): Coverage {
  const { parts, doubt } = partsOf(act);
  const inForce = allows.filter(({ project }) => !project || isWithin(project, folders.current));
  const covering = parts.map((part) => inForce.filter((rule) => covers(rule, part, folders)));
  const uncovered = parts.find((_, at) => !covering[at]?.length);
  return {
    matched: [...new Set(covering.flat())],
    gap: act.doubt ?? doubt ?? (uncovered && `No rule allows “${oneLine(uncovered.text, 60)}”.`),
  };
}
