// Which of a role's calls leave Codex's sandbox, and which are refused before they reach it.
import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { shellWord } from "../../../platform/shell-word.ts";

/** What the hook is told of its run. */
export interface RolePolicy {
  cwd: string;
  /** The run's output file. */
  output: string;
  /** Runs a line of the `lines` folder beside it, outside the sandbox. */
  launcher: string;
  commands: string[];
  exactCommands: string[];
  /** What the sandbox allows, by real path. The longest that holds a file decides. */
  access: Record<string, "read" | "write" | "deny">;
}

export const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(join(folder, "/"));

/** Also of a file that is yet to be made. */
export function realPathOf(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  return join(realPathOf(dirname(path)), basename(path));
}

export function mayWrite({ access }: RolePolicy, path: string): boolean {
  try {
    const real = realPathOf(path);
    const holders = Object.keys(access).filter((folder) => isWithin(folder, real));
    return access[holders.sort((a, b) => b.length - a.length)[0] ?? ""] === "write";
  } catch {
    // Such as a link to nowhere.
    return false;
  }
}

const WORD = String.raw`(?:[\p{L}\p{N}_./:=@,+%-]|'[^']*'|"[^"$\x60\\]*")+`;
const FILE = String.raw`(?:[\p{L}\p{N}_./:=@,+%$\{\}-]|'[^']*'|"[^"\x60\\]*")+`;
/** Further arguments, and then the ways to save or shorten the output. */
const AFTER_COMMAND = new RegExp(
  String.raw`^(?<args>(?: ${WORD})*)(?<before>(?: 2>&1)?)(?:(?<how> >>? ?| \| tee (?:-a )?)(?<file>${FILE}))?(?<after>(?: 2>&1)?(?: \| (?:head|tail) (?:-n ?|-)\d+)?)$`,
  "u",
);

/** Undefined for a name with an expansion other than a variable that is set. */
function pathOf(word: string, env: NodeJS.ProcessEnv): string | undefined {
  let isKnown = true;
  const expand = (text: string): string =>
    text.replace(/\$(?:(\w+)|\{(\w+)\})|[${}]/g, (_, bare, braced) => {
      const value = env[bare ?? braced];
      isKnown &&= Boolean(value);
      return value ?? "";
    });
  const path = word.replace(/'([^']*)'|"([^"]*)"|[^'"]+/g, (plain, single, double) =>
    single === undefined ? expand(double ?? plain) : single,
  );
  return isKnown ? path : undefined;
}

/**
 * The script for a line that is one of the role's commands with its output saved, or undefined for any other line.
 * Codex's own rules cannot allow such a line, since they do not read a redirection.
 */
export function scriptFor(
  policy: RolePolicy,
  line: string,
  env: NodeJS.ProcessEnv,
): { script: string; file?: string } | undefined {
  const [, pipefail = "", typed = ""] = /^(set -o pipefail(?:;| &&|\n) ?)?(.*)$/s.exec(line.trim()) ?? [];
  for (const command of [...policy.commands, ...policy.exactCommands]) {
    const found = typed.startsWith(command) && AFTER_COMMAND.exec(typed.slice(command.length));
    if (!found) continue;
    const { args, before, how, file: word, after } = found.groups ?? {};
    const path = word && pathOf(word, env);
    if ((args && !policy.commands.includes(command)) || (word && !path)) continue;
    const file = path && resolve(policy.cwd, path);
    // The script names the file that is judged, whatever the shell would have made of the word.
    const saving = file ? `${how}${shellWord(file)}` : "";
    return { script: `${pipefail}{ ${command}${args}\n}${before}${saving}${after}`, file };
  }
  return undefined;
}
