import { AppError } from "../../shared/errors.ts";
import { childEnvironment, findProgram } from "../core/programs.ts";
import { run } from "../core/run.ts";

let binary: string | undefined;

export function tmuxPath(): string {
  binary ??= findProgram("tmux");
  if (!binary) throw new AppError("tmux_missing");
  return binary;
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

export function tmux(socket: string | undefined, commands: string[][], input?: string): Promise<string> {
  return run(tmuxPath(), tmuxArguments(socket, commands), { env: childEnvironment(), input }).catch(
    (error: { stderr?: string }) => Promise.reject(new TmuxError(error.stderr ?? "")),
  );
}
