import type { WebSocket } from "ws";
import type { Screen } from "../../shared/sessions/contract.ts";
import { GlanceRequest, type ScreenChange } from "../../shared/terminal/contract.ts";
import { standaloneRows } from "../../shared/terminal/rows.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { capturePanes } from "../tmux/capture.ts";
import { Channel } from "./channel.ts";

/** Often enough to show a spinner turning. Each look is one tmux process for all pages and tiles. */
const LOOK_EVERY_MS = 500;

/** A tile that comes into view is filled this soon. */
const FIRST_LOOK_MS = 30;

/** tmux refuses a command line past 16 KB. */
const PANES_PER_PROCESS = 64;

interface Picture extends Screen {
  lines: string[];
}

/** By session: what the page has been sent of it so far. */
type Watched = Map<string, Picture | undefined>;

function changeOf(sessionId: string, now: Picture, sent?: Picture): ScreenChange[] {
  const { columns, rows } = now;
  const lines = [...now.lines.entries()].filter(([at, line]) => line !== sent?.lines[at]);
  const same = !lines.length && columns === sent?.columns && rows === sent.rows;
  return same ? [] : [{ sessionId, columns, rows, lines: Object.fromEntries(lines) }];
}

/** Sends pictures of panes. No tmux client is involved, so nothing can reach a pane from here. */
export class Glance {
  readonly #sessions: Sessions;
  readonly #pages = new Map<Channel, Watched>();
  #timer: NodeJS.Timeout | undefined;
  #looking = false;

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
  }

  accept(socket: WebSocket): void {
    const channel = new Channel(socket);
    socket.on("close", () => this.#pages.delete(channel));
    channel.listen(GlanceRequest, ({ sessionIds }) => {
      const before = this.#pages.get(channel);
      this.#pages.set(channel, new Map(sessionIds.map((id) => [id, before?.get(id)])));
      if (!this.#looking) this.#lookIn(FIRST_LOOK_MS);
    });
  }

  #lookIn(delayMs: number): void {
    clearTimeout(this.#timer);
    if (![...this.#pages.values()].some((watched) => watched.size)) return;
    this.#timer = setTimeout(async () => {
      this.#looking = true;
      await this.#look();
      this.#looking = false;
      this.#lookIn(LOOK_EVERY_MS);
    }, delayMs).unref();
  }

  async #look(): Promise<void> {
    // Skip a page that is out of credit. It later gets all the changes in one update.
    const ready = [...this.#pages].filter(([channel]) => channel.hasCredit);
    const pictures = await this.#capture(new Set(ready.flatMap(([, watched]) => [...watched.keys()])));
    for (const [channel] of ready) {
      const watched: Watched = this.#pages.get(channel) ?? new Map();
      const changes = [...watched].flatMap(([id, sent]) => {
        const now = pictures.get(id);
        if (now) watched.set(id, now);
        return now ? changeOf(id, now, sent) : [];
      });
      if (changes.length) channel.send(Buffer.from(JSON.stringify(changes)));
    }
  }

  async #capture(sessionIds: Set<string>): Promise<Map<string, Picture>> {
    const pictures = new Map<string, Picture>();
    const wanted = [...sessionIds].flatMap((id) => {
      const pane = this.#sessions.find(id)?.pane;
      return pane ? { id, pane } : [];
    });
    for (const socket of new Set(wanted.map(({ pane }) => pane.socket))) {
      const left = wanted.filter(({ pane }) => pane.socket === socket);
      while (left.length) {
        const batch = left.splice(0, PANES_PER_PROCESS);
        const panes = batch.map(({ pane }) => pane);
        // A pane that has just closed fails its batch, until the reconciler has noticed.
        const screens = await capturePanes(socket, panes, { colour: true }).catch((): Screen[] => []);
        for (const [at, { id }] of batch.entries()) {
          const screen = screens[at];
          if (screen) pictures.set(id, { ...screen, lines: standaloneRows(screen.text) });
        }
      }
    }
    return pictures;
  }
}
