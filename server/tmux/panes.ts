import type { Size } from "../../shared/terminal/contract.ts";
import { IDENTITY_VARIABLES } from "../platform/programs.ts";
import { literal, TmuxError, tmux } from "./tmux.ts";

/** Names one pane for good: after a restart of tmux, the same socket and id are another pane. */
export interface PaneRef {
  socket: string;
  /** The server's pid and start time. */
  server: string;
  id: string;
}

export interface PaneWindow {
  id: string;
  size: Size;
  /** Whether it has several panes. */
  isSplit: boolean;
  /** The user's own session that holds it. */
  session: { id: string; folder: string };
}

export interface Pane {
  ref: PaneRef;
  pid: number;
  cwd: string;
  /** Changes when another program takes the pane over. */
  signature: string;
  window: PaneWindow;
  /** When a person last typed in a client that shows this pane's window; 0 if none does. */
  inputAt: number;
}

export interface TmuxServer {
  panes: Pane[];
  /** When a person last typed in any client. */
  inputAt: number;
}

export function paneKey({ server, id }: PaneRef): string {
  return `${server}${id}`;
}

// Printable, as tmux rewrites control characters, and not something that a path would hold.
const GAP = "|~|";
export const SERVER_FORMAT = "#{pid}.#{start_time}";
const REF_FORMAT = ["#{socket_path}", SERVER_FORMAT, "#{pane_id}"].join(GAP);
const SIGNATURE = "#{pane_pid} #{pane_current_command} #{alternate_on} #{cursor_flag}";

/** Set on each helper session, to the seat of the page that it serves. */
export const SEAT_OPTION = "@pocketdeck-seat";

const PANE_FORMAT = [
  // A pane that only a helper still holds is one whose session the user has killed.
  `#{?#{${SEAT_OPTION}},shared,#{?pane_dead,dead,pane}}`,
  "#{window_id}",
  "#{window_width}",
  "#{window_height}",
  "#{window_panes}",
  "#{session_id}",
  "#{session_path}",
  "#{pane_pid}",
  SIGNATURE,
  "#{pane_current_path}",
  REF_FORMAT,
];

const CLIENT_FORMAT = [
  "client",
  "#{window_id}",
  "#{client_activity}",
  "#{client_created}",
  "#{client_flags}",
  `#{${SEAT_OPTION}}`,
];

function isPersonAtDesk([kind, , activity, created, flags = "", seat]: string[]): boolean {
  if (kind !== "client" || seat === "viewer" || flags.includes("ignore-size")) return false;
  // tmux counts attaching as activity, and a page reconnects with nobody there.
  return !seat || Number(activity) > Number(created) + 1;
}

function toRef([socket = "", server = "", id = ""]: string[]): PaneRef {
  return { socket, server, id };
}

/** Reads a whole tmux server with one process. A server that is not running has no panes. */
export async function surveyTmux(socket: string | undefined): Promise<TmuxServer> {
  const output = await tmux(socket, [
    ["list-panes", "-a", "-F", PANE_FORMAT.join(GAP)],
    ["list-clients", "-F", CLIENT_FORMAT.join(GAP)],
  ]).catch((error: unknown) => (error instanceof TmuxError && error.noServer ? "" : Promise.reject(error)));
  const rows = output.split("\n").map((line) => line.split(GAP));
  const clients = rows.filter(isPersonAtDesk);
  const latest = (some: string[][]): number =>
    Math.max(0, ...some.map(([, , seconds]) => Number(seconds) * 1000));
  const panes = rows
    .filter(([kind]) => kind === "pane")
    .map(
      ([
        ,
        window = "",
        columns,
        lines,
        count,
        session = "",
        folder = "",
        pid,
        signature = "",
        cwd = "",
        ...ref
      ]) => ({
        ref: toRef(ref),
        pid: Number(pid),
        cwd,
        signature,
        window: {
          id: window,
          size: { columns: Number(columns), rows: Number(lines) },
          isSplit: count !== "1",
          session: { id: session, folder },
        },
        inputAt: latest(clients.filter((client) => client[1] === window)),
      }),
    );
  return { panes, inputAt: latest(clients) };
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
