import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "../../shared/errors.ts";
import type { Process } from "../platform/processes.ts";
import { childEnvironment, findProgram } from "../platform/programs.ts";
import { run } from "../platform/run.ts";

let binary: string | undefined;

export function tmuxPath(): string {
  binary ??= findProgram("tmux");
  if (!binary) throw new AppError("tmux_missing");
  return binary;
}

/** On Linux, a server renames itself. Elsewhere it keeps the command line that started it. */
export function isTmuxServer({ command }: Process): boolean {
  return /(^|\/)tmux(:| |$)/.test(command);
}

/** tmux expands `#` in some arguments, such as a start folder or a name. */
export function literal(text: string): string {
  return text.replaceAll("#", "##");
}

/** The arguments that run `commands`, in one go, on the server at `socket` (default: tmux's own). */
export function tmuxArguments(socket: string | undefined, commands: string[][]): string[] {
  // tmux takes any argument that ends in ";" for the end of a command.
  const escaped = commands.map((command) => command.map((word) => word.replace(/;$/, "\\;")));
  return [
    "-u",
    ...(socket ? ["-S", socket] : []),
    ...escaped.flatMap((words, at) => (at ? [";", ...words] : words)),
  ];
}

export class TmuxError extends AppError {
  /** True when nothing listens on the socket, as against a server that is slow or refuses. */
  readonly noServer: boolean;

  constructor(stderr: string) {
    super("tmux_failed", `tmux: ${stderr.trim().split("\n")[0] || "no answer"}`);
    this.noServer = /^(no server running|error connecting to|server exited|no current target)/.test(stderr);
  }
}

const NOT_RESPONDING = "its server is not responding. Sessions outside tmux are not affected.";

/** A missed deadline may be our own process's fault. If so, tmux answers a probe within this time. */
const PROBE_GRACE_MS = 500;

/** The servers that have missed a deadline and not answered since, each with the end of its grace. */
const silent = new Map<string | undefined, Promise<unknown>>();

/**
 * Probes with one client that waits without limit. Repeated probes would fill the socket's backlog, and tmux
 * would then look dead.
 */
function markSilent(socket: string | undefined): void {
  if (silent.has(socket)) return;
  const ask = tmuxArguments(socket, [["display-message", "-p", ""]]);
  const answered = run(tmuxPath(), ask, { env: childEnvironment(), timeoutMs: Infinity })
    .catch(() => {})
    .then(() => silent.delete(socket));
  silent.set(socket, Promise.race([answered, sleep(PROBE_GRACE_MS)]));
}

/** Once a server has missed a deadline, commands for it fail at once until it answers again. */
export async function tmux(
  socket: string | undefined,
  commands: string[][],
  input?: string,
): Promise<string> {
  if (silent.has(socket)) await silent.get(socket);
  if (silent.has(socket)) throw new TmuxError(NOT_RESPONDING);
  return run(tmuxPath(), tmuxArguments(socket, commands), { env: childEnvironment(), input }).catch(
    ({ stderr = "", killed }: { stderr?: string; killed?: boolean }) => {
      if (killed) markSilent(socket);
      throw new TmuxError(killed ? NOT_RESPONDING : stderr);
    },
  );
}
