import { IDENTITY_VARIABLES } from "../platform/programs.ts";
import { literal, TmuxError, tmux } from "./tmux.ts";

/** Names one pane for good: after a restart of tmux, the same socket and id are another pane. */
export interface PaneRef {
  socket: string;
  /** The server's pid and start time. */
  server: string;
  id: string;
}

export function paneKey({ server, id }: PaneRef): string {
  return `${server}${id}`;
}

// Printable, as tmux rewrites control characters, and not something that a path would hold.
export const GAP = "|~|";
export const SERVER_FORMAT = "#{pid}.#{start_time}";
export const REF_FORMAT = ["#{socket_path}", SERVER_FORMAT, "#{pane_id}"].join(GAP);

export function toRef([socket = "", server = "", id = ""]: string[]): PaneRef {
  return { socket, server, id };
}

// tmux hands a lone argument to a shell, and a running server may hold another agent's identity.
const LAUNCHER = ["/bin/sh", "-c", `unset ${IDENTITY_VARIABLES.join(" ")}; exec "$@"`, "pocketdeck"];

// By default, tmux drops a program's OSC 52.
const LET_PROGRAMS_COPY = ["if-shell", "-F", "#{==:#{set-clipboard},external}", "set -s set-clipboard on"];

export interface NewPane {
  name: string;
  cwd: string;
  command: string[];
  env: Record<string, string>;
}

export async function createPane(
  socket: string | undefined,
  { name, cwd, command, env }: NewPane,
): Promise<PaneRef> {
  const variables = Object.entries(env).flatMap(([key, value]) => ["-e", `${key}=${value}`]);
  const place = ["-s", literal(name), "-c", literal(cwd), "-x", "120", "-y", "40"];
  const startsServer = await tmux(socket, [["show-options", "-s", "exit-empty"]]).then(
    () => false,
    (error: unknown) => error instanceof TmuxError && error.noServer,
  );
  const output = await tmux(socket, [
    ["new-session", "-d", "-P", "-F", REF_FORMAT, ...place, ...variables, "--", ...LAUNCHER, ...command],
    // For this session only: the user's own setting would end it at once.
    ["set-option", "destroy-unattached", "off"],
    ...(startsServer ? [LET_PROGRAMS_COPY] : []),
  ]);
  return toRef(output.trimEnd().split(GAP));
}

export async function killPane({ socket, id }: PaneRef): Promise<void> {
  await tmux(socket, [["kill-pane", "-t", id]]);
}
