import type { Size } from "../../shared/terminal/contract.ts";
import { GAP, type PaneRef, REF_FORMAT, toRef } from "./panes.ts";
import { TmuxError, tmux } from "./tmux.ts";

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
  /** What keeps the program's own screen from showing: another pane's zoom, or a mode such as copy mode. */
  coveredBy: "zoom" | "mode" | null;
  /** When a person last typed in a client that shows this pane's window; 0 if none does. */
  inputAt: number;
  /** The size of each viewer of its window, as tmux has it. */
  viewers: Size[];
}

export interface TmuxServer {
  panes: Pane[];
  /** When a person last typed in any client. */
  inputAt: number;
}

/** Set on each helper session, to `desktop` or `viewer`. */
export const HELPER_OPTION = "@pocketdeck-helper";

const PANE_FIELDS = {
  // A pane that only a helper still holds is one whose session the user has killed.
  kind: `#{?#{${HELPER_OPTION}},shared,#{?pane_dead,dead,pane}}`,
  window: "#{window_id}",
  columns: "#{window_width}",
  rows: "#{window_height}",
  count: "#{window_panes}",
  isBehindZoom: "#{?pane_active,0,#{window_zoomed_flag}}",
  modes: "#{pane_in_mode}",
  session: "#{session_id}",
  folder: "#{session_path}",
  pid: "#{pane_pid}",
  signature: "#{pane_pid} #{pane_current_command} #{alternate_on} #{cursor_flag}",
  cwd: "#{pane_current_path}",
};

const CLIENT_FIELDS = {
  kind: "client",
  window: "#{window_id}",
  columns: "#{client_width}",
  rows: "#{client_height}",
  activity: "#{client_activity}",
  created: "#{client_created}",
  flags: "#{client_flags}",
  helper: `#{${HELPER_OPTION}}`,
};

/** The values of `fields` in each line of one kind, and whatever follows them. */
function rowsOf<Fields extends object>(
  output: string,
  kind: string,
  fields: Fields,
): (Fields & { rest: string[] })[] {
  const names = Object.keys(fields);
  const lines = output.split("\n").map((line) => line.split(GAP));
  return lines
    .filter(([first]) => first === kind)
    .map((values) => ({
      ...(Object.fromEntries(names.map((name, at) => [name, values[at] ?? ""])) as Fields),
      rest: values.slice(names.length),
    }));
}

function isPersonAtDesk({ activity, created, flags, helper }: typeof CLIENT_FIELDS): boolean {
  if (helper === "viewer" || flags.includes("ignore-size")) return false;
  // tmux counts attaching as activity, and a page reconnects with nobody there.
  return !helper || Number(activity) > Number(created) + 1;
}

const sizeOf = ({ columns, rows }: { columns: string; rows: string }): Size => ({
  columns: Number(columns),
  rows: Number(rows),
});

export function surveyCommands(onlyPane?: string): string[][] {
  const filter = onlyPane ? ["-f", `#{==:#{pane_id},${onlyPane}}`] : [];
  return [
    ["list-panes", "-a", ...filter, "-F", [...Object.values(PANE_FIELDS), REF_FORMAT].join(GAP)],
    ["list-clients", "-F", Object.values(CLIENT_FIELDS).join(GAP)],
  ];
}

export function parseSurvey(output: string): TmuxServer {
  const clients = rowsOf(output, "client", CLIENT_FIELDS);
  const latestInput = (some: typeof clients): number =>
    Math.max(0, ...some.filter(isPersonAtDesk).map(({ activity }) => Number(activity) * 1000));
  const panes = rowsOf(output, "pane", PANE_FIELDS).map((row): Pane => {
    const showing = clients.filter(({ window }) => window === row.window);
    return {
      ref: toRef(row.rest),
      pid: Number(row.pid),
      cwd: row.cwd,
      signature: row.signature,
      window: {
        id: row.window,
        size: sizeOf(row),
        isSplit: row.count !== "1",
        session: { id: row.session, folder: row.folder },
      },
      coveredBy: row.isBehindZoom === "1" ? "zoom" : row.modes === "0" ? null : "mode",
      inputAt: latestInput(showing),
      viewers: showing.filter(({ helper }) => helper === "viewer").map(sizeOf),
    };
  });
  return { panes, inputAt: latestInput(clients) };
}

/** Reads a tmux server with one process. A server that is not running has no panes. */
export async function surveyTmux(socket: string | undefined, onlyPane?: string): Promise<TmuxServer> {
  const output = await tmux(socket, surveyCommands(onlyPane)).catch((error: unknown) =>
    error instanceof TmuxError && error.noServer ? "" : Promise.reject(error),
  );
  return parseSurvey(output);
}

/** A pane that several sessions share is listed once for each. The last counts, here as in a whole survey. */
export async function surveyPane({ socket, server, id }: PaneRef): Promise<Pane> {
  const pane = (await surveyTmux(socket, id)).panes.at(-1);
  if (pane?.ref.server !== server) throw new TmuxError("the pane is gone");
  return pane;
}
