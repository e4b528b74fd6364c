import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../platform/ids.ts";
import { IDENTITY_VARIABLES } from "../platform/programs.ts";
import { shellWord } from "../platform/shell-word.ts";

export interface Start {
  command: string[];
  /** The whole environment. Without it, the command has that of the tmux server. */
  env?: Record<string, string>;
  /** Applied on top of `env`. A variable that is undefined here is unset. */
  overrides: NodeJS.ProcessEnv;
}

/** These describe the new pane, so they are never taken from the caller's environment. */
const PANE_VARIABLES = ["TERM", "TMUX", "TMUX_PANE"];
const NOT_PASSED_ON = new Set([...PANE_VARIABLES, ...IDENTITY_VARIABLES, "PWD", "COLUMNS", "LINES"]);

function scriptText({ command, env, overrides }: Start): string {
  const variables = Object.entries({ ...env, ...overrides }).filter(([name]) => !NOT_PASSED_ON.has(name));
  const isShellName = ([name]: [string, unknown]): boolean => /^[a-z_]\w*$/i.test(name);
  // `command` keeps the script going past a name that the shell holds read-only, such as UID.
  const settings = variables
    .filter(isShellName)
    .map(([name, value]) =>
      value === undefined ? `unset ${name}` : `command export ${name}=${shellWord(value)}`,
    );
  const others = variables.filter((variable) => !isShellName(variable)).map((pair) => pair.join("="));
  const words = others.length ? ["/usr/bin/env", "--", ...others, ...command] : command;
  const kept = PANE_VARIABLES.map((name) => `${name}="$${name}"`).join(" ");
  return [
    ...(env ? [`[ "$1" ] || exec /usr/bin/env -i ${kept} /bin/sh "$0" emptied`] : []),
    '/bin/rm -f "$0"',
    `{\n:\n${settings.join("\n")}\n} 2>/dev/null`,
    `exec ${words.map(shellWord).join(" ")}\n`,
  ].join("\n");
}

/**
 * Writes a private script that runs a command once and removes itself. tmux's own command line
 * holds only 16 KB, and would show the environment's keys to every user of the machine.
 */
export async function writeStartScript(home: string, start: Start): Promise<string> {
  const folder = join(home, "starting");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${newId()}.sh`);
  await writeFile(path, scriptText(start), { mode: 0o600 });
  return path;
}
