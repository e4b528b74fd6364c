// A permission rule can allow only a simple command, so a configured pipeline would be refused as it
// is written. Each such command is put in a script, and a hook swaps it for that script's path. The
// rules then judge the rest of the line, such as where its output goes.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../platform/package.ts";
import { shellWord } from "../platform/shell-word.ts";

export const BUILD_VARIABLE = "POCKETDECK_BUILD_DIR";

export interface Rewrites {
  /** Each configured command, and what runs it. */
  scripts: [command: string, script: string][];
  buildFolder: string;
}

const SIMPLE_COMMAND = /^[\w./-]+( [\w./:=@,+%-]+)*$/;
const BUILD_USE = new RegExp(`\\$(?:${BUILD_VARIABLE}\\b|\\{${BUILD_VARIABLE}\\})`, "y");

function quote(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : shellWord(word);
}

/** The shell that runs a configured command. */
export function taskShell(): string {
  const { SHELL = "" } = process.env;
  return /\/(bash|zsh)$/.test(SHELL) ? SHELL : "bash";
}

/** Further arguments go to the end of the command, as they would if it were typed. */
function scriptFor(command: string): string {
  const shell = quote(taskShell());
  return `#!/bin/sh
[ $# -eq 0 ] && exec ${shell} -c ${quote(command)}
exec ${shell} -c ${quote(`${command} "$@"`)} ${shell} "$@"
`;
}

/** Returns the scripts, which a role must be allowed to run, and the hook's command line. */
export function writeTaskScripts(
  commands: string[],
  buildFolder: string,
  scratch: string,
): { scripts: string[]; rewriter: string } {
  const compound = commands.filter((one) => !SIMPLE_COMMAND.test(one)).sort((a, b) => b.length - a.length);
  const scripts = compound.map((command, at): [string, string] => {
    const script = join(scratch, `task-${at + 1}`);
    writeFileSync(script, scriptFor(command), { mode: 0o700 });
    return [command, quote(script)];
  });
  const file = join(scratch, "rewrites.json");
  writeFileSync(file, JSON.stringify({ scripts, buildFolder } satisfies Rewrites));
  const hook = [process.execPath, packagePath("dist", "cli.js"), "loop", "rewrite", file];
  return { scripts: scripts.map(([, script]) => script), rewriter: hook.map(quote).join(" ") };
}

/** Swaps configured commands for their scripts, and the build variable for its path. Quoted text stays. */
export function rewriteLine(line: string, { scripts, buildFolder }: Rewrites): string {
  let done = "";
  let openQuote = "";
  let startsCommand = true;
  let at = 0;
  const isHere = ([command]: [string, string]): boolean =>
    line.startsWith(command, at) && /^[\s;&|)>]?$/.test(line.charAt(at + command.length));
  const next = (): [taken: string, written: string] => {
    const task = startsCommand && scripts.find(isHere);
    if (task) return task;
    if (openQuote === "'") return [line.charAt(at), line.charAt(at)];
    BUILD_USE.lastIndex = at;
    const [use] = BUILD_USE.exec(line) ?? [];
    if (use) return [use, openQuote ? buildFolder.replace(/["$`\\]/g, "\\$&") : quote(buildFolder)];
    // The text of a here-document follows no rule of quoting, so the rest is left alone.
    const end = line.startsWith("<<", at) ? line.length : at + (line[at] === "\\" ? 2 : 1);
    return [line.slice(at, end), line.slice(at, end)];
  };
  while (at < line.length) {
    const [taken, written] = next();
    done += written;
    at += taken.length;
    if (taken === openQuote) openQuote = "";
    else if (!openQuote && /^['"]$/.test(taken)) openQuote = taken;
    if (taken !== " ") startsCommand = !openQuote && /^[;&|(\n]$/.test(taken);
  }
  return done;
}
