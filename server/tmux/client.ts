import type { Seat, Size } from "../../shared/terminal/contract.ts";
import { isAlive } from "../platform/processes.ts";
import { type PaneRef, type PaneWindow, SEAT_OPTION } from "./panes.ts";
import { Pty } from "./pty.ts";
import { literal, TmuxError, tmux, tmuxArguments, tmuxPath } from "./tmux.ts";

// Stated, since a page answers no queries. tmux stops at the first that it does not know.
const FEATURES = "256,RGB,clipboard,cstyle,focus,strikethrough,usstyle,hyperlinks";

const HELPER_NAME = /^pocketdeck-(\d+)-\d+$/;
let helpersMade = 0;

const WINDOW_FORMAT = [
  "#{pid}.#{start_time} #{window_id} #{window_width} #{window_height} #{window_panes}",
  "#{session_id} #{session_path}",
].join(" ");

export async function readWindow({ socket, server, id }: PaneRef): Promise<PaneWindow> {
  const outsideHelpers = `#{==:#{pane_id}#{${SEAT_OPTION}},${id}}`;
  const output = await tmux(socket, [["list-panes", "-a", "-f", outsideHelpers, "-F", WINDOW_FORMAT]]);
  const [line = ""] = output.split("\n");
  const [found, window, columns, rows, panes, session, ...folder] = line.split(" ");
  if (found !== server || !window || !session) throw new TmuxError("the pane is gone");
  return {
    id: window,
    size: { columns: Number(columns), rows: Number(rows) },
    isSplit: panes !== "1",
    session: { id: session, folder: folder.join(" ") },
  };
}

/** Whether tmux has every viewer of the pane's window at that window's size. */
export async function viewersHaveFollowed(pane: PaneRef): Promise<boolean> {
  const { id, size } = await readWindow(pane);
  const format = `#{${SEAT_OPTION}} #{window_id} #{client_width}x#{client_height}`;
  const clients = (await tmux(pane.socket, [["list-clients", "-F", format]])).split("\n");
  return clients
    .filter((client) => client.startsWith(`viewer ${id} `))
    .every((viewer) => viewer.endsWith(` ${size.columns}x${size.rows}`));
}

/** Has the helper's status line and title show the name of the user's session, where they would show its own. */
function showOwnName(target: string, sessionId: string): string[][] {
  const name = `#{S:#{?#{==:#{session_id},${sessionId}},#{session_name},}}`;
  const renamed = (option: string): string =>
    `#{s/([##])S/\\1{@pocketdeck-name#}/:#{s/session_name/@pocketdeck-name/:${option}}}`;
  const formats = ["status-left", "status-right", "set-titles-string"].map((option) => [
    option,
    renamed(option),
  ]);
  return [["@pocketdeck-name", name], ...formats].map((option) => [
    "set-option",
    "-F",
    "-t",
    target,
    ...option,
  ]);
}

/** A desk gets all the windows of the pane's session, and the user's configuration as it is. */
function deskCommands(name: string, window: PaneWindow, { hidden, lastWindow }: Attaching): string[][] {
  const target = `=${name}:`;
  const isStillThere = `#{m:*${lastWindow} *,#{W:#{window_id} }}`;
  return [
    ["new-session", "-d", "-E", "-s", name, "-t", window.session.id, "-c", literal(window.session.folder)],
    ...helperOptions(target, "desk", window),
    ...showOwnName(target, window.session.id),
    ["select-window", "-t", target + window.id],
    ...(lastWindow
      ? [["if-shell", "-F", "-t", target, isStillThere, `select-window -t ${target}${lastWindow}`]]
      : []),
    ["attach-session", "-E", "-t", target, ...(hidden ? ["-f", "ignore-size"] : [])],
  ];
}

/** A viewer gets the one window, and nothing with which to rearrange it or put it in copy mode. */
function viewerCommands(name: string, pane: PaneRef, window: PaneWindow): string[][] {
  const target = `=${name}:`;
  const off = { status: "off", mouse: "off", prefix: "None", prefix2: "None" };
  // A client has an active pane of its own only once it has moved to another.
  const pin = [`${target}.+`, `${target}.${pane.id}`].map((next) => ["select-pane", "-Z", "-t", next]);
  return [
    ["new-session", "-d", "-E", "-s", name, "--", "sleep", "10"],
    ...helperOptions(target, "viewer", window),
    ...Object.entries(off).map((option) => ["set-option", "-t", target, ...option]),
    ["link-window", "-k", "-s", window.id, "-t", `${target}^`],
    ["attach-session", "-E", "-t", target, "-f", "ignore-size,active-pane"],
    ...(window.isSplit ? pin : []),
  ];
}

function helperOptions(target: string, seat: Seat, { id, session }: PaneWindow): string[][] {
  // tmux itself removes the helper when its client goes, however that happens.
  const options = { [SEAT_OPTION]: seat, "destroy-unattached": "on", "detach-on-destroy": "on" };
  // A bare `tmux attach` takes the latest session, which may be this one.
  const sendOn = `if-shell -F '#{session_many_attached}' "switch-client -t '\\${session.id}:${id}'"`;
  return [
    ...Object.entries(options).map((option) => ["set-option", "-t", target, ...option]),
    ["set-hook", "-t", target, "client-session-changed", sendOn],
  ];
}

/** Whether the client goes to its session's window, and whether its pane becomes the active one there. */
export interface Selection {
  window: boolean;
  pane: boolean;
}

export interface TmuxClient {
  pty: Pty;
  windowId: string;
  /** Whether this client's size counts towards the window's. */
  setSizing(counts: boolean): Promise<unknown>;
  select(what: Selection): Promise<{ wasCovered: boolean }>;
  /** The window that a desk's client is on. Undefined if it has left its helper. */
  currentWindow(): Promise<string | undefined>;
  /** Whether a viewer's keys may no longer reach the pane, now that it is split off or beside another. */
  isAdrift(now: PaneWindow): boolean;
}

interface Attaching {
  seat: Seat;
  size?: Size;
  hidden?: boolean;
  /** For a desk that comes back: the window that it was on. */
  lastWindow?: string;
  /** Saves asking tmux first. */
  window?: PaneWindow;
}

/** Attaches through a helper session, so that no other client's current window changes. */
export async function attachClient(pane: PaneRef, attaching: Attaching): Promise<TmuxClient> {
  const { seat, size } = attaching;
  const window = attaching.window ?? (await readWindow(pane));
  const name = `pocketdeck-${process.pid}-${++helpersMade}`;
  const commands =
    seat === "desk" ? deskCommands(name, window, attaching) : viewerCommands(name, pane, window);
  const args = ["-N", "-T", FEATURES, ...tmuxArguments(pane.socket, commands)];
  // Even a client that ignores size sets it when it is the only one.
  const pty = await Pty.spawn(tmuxPath(), args, (seat === "desk" && size) || window.size);
  return {
    pty,
    windowId: window.id,
    // Without -S, tmux would send the whole screen again.
    setSizing: (counts) =>
      tmux(pane.socket, [
        ["refresh-client", "-S", "-t", pty.device, "-f", `${counts ? "!" : ""}ignore-size`],
      ]),
    select: async (what) => {
      const activate = [
        ["display-message", "-p", "-t", pane.id, "#{?pane_active,0,#{window_zoomed_flag}}"],
        ["select-pane", "-Z", "-t", pane.id],
      ];
      const output = await tmux(pane.socket, [
        ...(what.window ? [["select-window", "-t", `=${name}:${window.id}`]] : []),
        ...(what.pane ? activate : []),
      ]);
      return { wasCovered: output.startsWith("1") };
    },
    currentWindow: async () => {
      const active = ["list-windows", "-t", `=${name}:`, "-f", "#{window_active}", "-F", "#{window_id}"];
      return /^@\d+/.exec(await tmux(pane.socket, [active]).catch(() => ""))?.[0];
    },
    isAdrift: (now) => now.id !== window.id || (now.isSplit && !window.isSplit),
  };
}

/** On Linux, a child that outlives a crashed server holds its ptys open, and so its clients. */
export async function removeOrphanedHelpers(socket: string): Promise<void> {
  const names = await tmux(socket, [["list-sessions", "-f", `#{${SEAT_OPTION}}`, "-F", "#{session_name}"]]);
  for (const name of names.split("\n")) {
    const owner = HELPER_NAME.exec(name)?.[1];
    if (owner && !isAlive(Number(owner))) await tmux(socket, [["kill-session", "-t", `=${name}:`]]);
  }
}
