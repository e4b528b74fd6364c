import type { Process } from "../../../platform/processes.ts";
import type { Processes } from "../../agent.ts";

/** The program itself, and not the Node script that npm starts it with. Only a known folder may hold spaces. */
const CODEX = /^(?:\S*\/|\/.*\/vendor\/[\w-]+\/bin\/)?codex(?:-(?:aarch64|x86_64)-[\w-]+)?(?: (.*))?$/s;

/** Subcommands that can run for long, and show no conversation. */
const NO_TERMINAL = /^(app-server|exec|e|exec-server|mcp-server|sandbox|remote-control|login)( |$)/;

/** Whether a process is the program that a person types into. */
export function isTerminal({ command, tty }: Process): boolean {
  const found = CODEX.exec(command);
  return Boolean(found && tty && !NO_TERMINAL.test(found[1] ?? ""));
}

const SIGN_IN = "Sign in with ChatGPT";

/** What a terminal that has no thread shows. It draws its prompt box while it is still loading. */
export function readScreen(screen: string): "loading" | "dialog" | "prompt" {
  if (/^ *› \d+\. /m.test(screen) || screen.includes(SIGN_IN)) return "dialog";
  // Once it has loaded, its footer has a line such as "model · folder".
  return screen.includes(" · ") && !/^ +loading *$/m.test(screen) ? "prompt" : "loading";
}

export const PROCESSES: Processes = {
  isOwn: isTerminal,
  isShared: ({ command }) => /\/codex app-server .*--managed-daemon/.test(command),
  // Its prompt and the chosen option of each dialog have this mark.
  isOnScreen: (screen) => /^ *› /m.test(screen) || screen.includes(SIGN_IN),
};
