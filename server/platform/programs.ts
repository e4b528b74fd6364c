import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import which from "which";
import { run } from "./run.ts";
import { SharedReading } from "./shared-reading.ts";

// Which pane or Claude Code this process was started in. Children must not take it for their own.
export const IDENTITY_VARIABLES = [
  "CLAUDECODE",
  "CLAUDE_PID",
  "CLAUDE_PROJECT_DIR",
  "CLAUDE_CODE_SESSION_ID",
  "CLAUDE_CODE_CHILD_SESSION",
  "CLAUDE_CODE_SESSION_ATTENDED",
  "CLAUDE_CODE_ENTRYPOINT",
  "CLAUDE_CODE_EXECPATH",
  "CLAUDE_CODE_MESSAGING_SOCKET",
  "CLAUDE_CODE_MESSAGING_TOKEN",
  "CLAUDE_CODE_SSE_PORT",
];

export function childEnvironment(): NodeJS.ProcessEnv {
  const dropped = new Set([...IDENTITY_VARIABLES, "TMUX", "TMUX_PANE"]);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !dropped.has(name)));
}

// launchd gives a bare PATH, so Homebrew's folders and Claude Code's own are looked in too.
const USUAL_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", join(homedir(), ".local", "bin")];

export function findProgram(name: string): string | undefined {
  const path = [process.env.PATH, ...USUAL_FOLDERS].filter(Boolean).join(delimiter);
  return which.sync(name, { path, nothrow: true }) ?? undefined;
}

/** Shared, since a second such shell finds the terminal taken by the first, and suspends us along with itself. */
const loginPath = new SharedReading(async () => {
  const shell = process.env.SHELL || "/bin/sh";
  // Without the `exit`, bash becomes `env` and never hands the terminal back, which suspends us.
  const output = await run(shell, ["-lic", "/usr/bin/env; exit"], { env: childEnvironment() }).catch(
    () => "",
  );
  return /^PATH=(.+)$/m.exec(output)?.[1];
});

/** Also asks the user's login shell, whose PATH is often the only one that has `claude`. */
export async function findUserProgram(name: string): Promise<string | undefined> {
  const found = findProgram(name);
  if (found) return found;
  const path = await loginPath.get();
  return (path && which.sync(name, { path, nothrow: true })) || undefined;
}

/** Compares versions such as "3.2a" and "2.1.358". */
export function isAtLeast(version: string, minimum: string): boolean {
  return version.localeCompare(minimum, "en", { numeric: true }) >= 0;
}
