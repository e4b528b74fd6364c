import { ERRORS } from "../../shared/errors.ts";
import { CLOSED_FOR_GOOD } from "../../shared/terminal/frames.ts";
import { MAX_TERMINALS_PER_DEVICE } from "../../shared/terminal/limits.ts";
import type { SessionParts } from "../sessions/index.ts";
import { removeOrphanedHelpers } from "../tmux/client.ts";
import type { Core } from "../transport/core.ts";
import { Attachment } from "./attachment.ts";
import { Channel } from "./channel.ts";

/** How often viewers look at the reconciler's latest survey. It starts no process. */
const CHECK_MS = 200;

const MAX_REMEMBERED = 4 * MAX_TERMINALS_PER_DEVICE;

interface Open {
  deviceId: string;
  terminal: string;
  channel: Channel;
  attachment: Attachment;
}

export function serveTerminals({ api, log, onStop }: Core, { sessions, reconciler }: SessionParts): void {
  const open = new Set<Open>();
  /** The tmux window that each closed terminal was on, so that it reconnects to the same one. */
  const lastWindows = new Map<string, Promise<string | undefined>>();

  async function close(entry: Open): Promise<void> {
    if (!open.delete(entry)) return;
    const window = entry.attachment.dispose();
    lastWindows.set(`${entry.deviceId} ${entry.terminal}`, window);
    for (const oldest of [...lastWindows.keys()].slice(0, -MAX_REMEMBERED)) lastWindows.delete(oldest);
    await window;
  }

  api.socket("GET /api/sessions/:id/terminal", ({ params, query, device }) => (socket) => {
    const channel = new Channel(socket);
    // A browser cannot read why an upgrade was refused, so refusals are close frames.
    const pane = sessions.find(params.id)?.pane;
    if (!pane) return channel.refuse(ERRORS.no_terminal.message, CLOSED_FOR_GOOD);
    const own = [...open].filter(({ deviceId }) => deviceId === device.id);
    const replaced = own.find(({ terminal }) => terminal === query.terminal);
    if (replaced) {
      replaced.channel.refuse("This terminal has connected again.", CLOSED_FOR_GOOD);
      void close(replaced);
    } else if (own.length >= MAX_TERMINALS_PER_DEVICE) {
      return channel.refuse(ERRORS.too_many_terminals.message, CLOSED_FOR_GOOD);
    }

    const lastWindow = lastWindows.get(`${device.id} ${query.terminal}`);
    const attachment = new Attachment(channel, pane, { ...query, lastWindow }, reconciler, log);
    const entry = { deviceId: device.id, terminal: query.terminal, channel, attachment };
    open.add(entry);
    const timer = setInterval(() => {
      // tmux would go on to show another window, where keys were never meant to go.
      if (!sessions.find(params.id)?.pane) channel.refuse("This pane has closed.", CLOSED_FOR_GOOD);
      if (channel.isOpen) attachment.check(reconciler.panes.find(pane));
      else void close(entry);
    }, CHECK_MS);
    socket.on("close", () => {
      clearInterval(timer);
      void close(entry);
    });
  });

  for (const socket of new Set(sessions.all().flatMap(({ pane }) => pane?.socket ?? []))) {
    // A failure is expected if that tmux server has exited.
    removeOrphanedHelpers(socket).catch(() => {});
  }
  onStop(() => Promise.all([...open].map(close)));
}
