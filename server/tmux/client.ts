import type { Size } from "../../shared/terminal/contract.ts";
import { isAlive } from "../platform/processes.ts";
import { bindKeysToPane, ClientInput } from "./client-input.ts";
import type { PaneRef } from "./panes.ts";
import { Pty } from "./pty.ts";
import { HELPER_OPTION, type PaneWindow, surveyPane } from "./survey.ts";
import { literal, tmux, tmuxArguments, tmuxPath } from "./tmux.ts";

// Stated, since a page answers no queries. tmux stops at the first that it does not know.
const FEATURES = "256,RGB,clipboard,cstyle,focus,strikethrough,usstyle,hyperlinks";

let helpersMade = 0;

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

/** A desktop terminal gets all the windows of the pane's session, and the user's configuration as it is. */
function desktopCommands(name: string, window: PaneWindow, { hidden, lastWindow }: Attaching): string[][] {
  const target = `=${name}:`;
  const isStillThere = `#{m:*${lastWindow} *,#{W:#{window_id} }}`;
  return [
    ["new-session", "-d", "-E", "-s", name, "-t", window.session.id, "-c", literal(window.session.folder)],
    ...helperOptions(target, "desktop", window),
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
  const off = { status: "off", mouse: "off", prefix: "None", prefix2: "None", "assume-paste-time": "0" };
  // Up to tmux 3.7, a client can show the cursor in a pane of its own, once it has moved to another.
  // Later versions ignore the flag, and these commands would move the user's own cursor.
  const pin = ["+", pane.id].map((next) => `select-pane -Z -t '${target}.${next}'`).join(" ; ");
  return [
    ["new-session", "-d", "-E", "-s", name, "--", "sleep", "10"],
    ...helperOptions(target, "viewer", window),
    ...Object.entries(off).map((option) => ["set-option", "-t", target, ...option]),
    ["link-window", "-k", "-s", window.id, "-t", `${target}^`],
    ["attach-session", "-E", "-t", target, "-f", "ignore-size,active-pane"],
    ...bindKeysToPane(name, pane.id),
    ...(window.isSplit ? [["if-shell", "-F", "#{m:*active-pane*,#{client_flags}}", pin]] : []),
  ];
}

function helperOptions(target: string, kind: "desktop" | "viewer", { id, session }: PaneWindow): string[][] {
  // tmux itself removes the helper when its client goes, however that happens.
  const options = { [HELPER_OPTION]: kind, "destroy-unattached": "on", "detach-on-destroy": "on" };
  // A bare `tmux attach` picks the latest session, which may be this helper. Send that client on to the
  // user's own.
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
  input: ClientInput;
  windowId: string;
  /** Whether this client's size counts towards the window's. */
  setSizing(counts: boolean): Promise<unknown>;
  select(what: Selection): Promise<{ wasCovered: boolean }>;
  /** The window that a desktop terminal's client is on. Undefined if it has left its helper. */
  currentWindow(): Promise<string | undefined>;
  /** Whether a viewer must attach again, now that its pane is in another window or beside another pane. */
  isAdrift(now: PaneWindow): boolean;
  detach(): Promise<void>;
}

interface Attaching {
  isViewer: boolean;
  size?: Size;
  hidden?: boolean;
  /** For a desktop terminal that comes back: the window that it was on. */
  lastWindow?: string;
  /** Saves asking tmux first. */
  window?: PaneWindow;
}

/** Attaches through a helper session, so that no other client's current window changes. */
export async function attachClient(pane: PaneRef, attaching: Attaching): Promise<TmuxClient> {
  const { isViewer, size } = attaching;
  const window = attaching.window ?? (await surveyPane(pane)).window;
  const name = `pocketdeck-${process.pid}-${++helpersMade}`;
  const commands = isViewer ? viewerCommands(name, pane, window) : desktopCommands(name, window, attaching);
  const args = ["-N", "-T", FEATURES, ...tmuxArguments(pane.socket, commands)];
  // Even a client that ignores size sets it when it is the only one.
  const pty = await Pty.spawn(tmuxPath(), args, (!isViewer && size) || window.size);
  return {
    pty,
    input: new ClientInput(pty, { socket: pane.socket, id: isViewer ? pane.id : `=${name}:` }, isViewer),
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
    detach: async () => {
      pty.hangUp();
      if (isViewer) await removeHelper(pane.socket, name);
    },
  };
}

/** Removes a helper and its key table together, or a viewer's last keys would go to the active pane. */
async function removeHelper(socket: string, name: string): Promise<void> {
  const commands = [
    ["unbind-key", "-q", "-a", "-T", name],
    ["kill-session", "-t", `=${name}:`],
  ];
  await tmux(socket, commands).catch(() => {});
}

/**
 * A crash leaves viewers' key tables behind. On Linux it may leave helper sessions too, since a child
 * that outlives the server holds its ptys open.
 */
export async function removeOrphanedHelpers(socket: string): Promise<void> {
  const orphansIn = async (command: string[], name: RegExp): Promise<string[]> => {
    const matches = [...(await tmux(socket, [command])).matchAll(name)];
    return matches.flatMap(([found, owner]) => (isAlive(Number(owner)) ? [] : found));
  };
  const listHelpers = ["list-sessions", "-f", `#{${HELPER_OPTION}}`, "-F", "#{session_name}"];
  for (const name of await orphansIn(listHelpers, /^pocketdeck-(\d+)-\d+$/gm))
    await tmux(socket, [["kill-session", "-t", `=${name}:`]]);
  for (const name of await orphansIn(["list-keys"], /(?<=-T )pocketdeck-(\d+)-\d+(?= +Any )/g))
    await removeHelper(socket, name);
}
