import type { WebSocket } from "ws";
import type { Device } from "../../shared/access/devices/contract.ts";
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

export interface Picture extends Omit<Screen, "text"> {
  lines: string[];
}

/** The screens of other machines' sessions, for one page. `server/machines` supplies it. */
export interface ScreensElsewhere {
  pictures: Map<string, Picture>;
  /** The home's own ids are ignored. */
  watch(sessionIds: string[]): void;
  /** Opens what is not open, as after a machine's return. */
  connect(): void;
}
export type WatchElsewhere = (device: Device, onChange: () => void) => ScreensElsewhere;

interface Page {
  /** By session: what the page has been sent of it so far. */
  watched: Map<string, Picture | undefined>;
  far: ScreensElsewhere;
}

function changeOf(sessionId: string, now: Picture, sent?: Picture): ScreenChange[] {
  const { columns, rows } = now;
  const lines = [...now.lines.entries()].filter(([at, line]) => line !== sent?.lines[at]);
  const same = !lines.length && columns === sent?.columns && rows === sent.rows;
  return same ? [] : [{ sessionId, columns, rows, lines: Object.fromEntries(lines) }];
}

function sendChanges(channel: Channel, { watched, far }: Page, own?: Map<string, Picture>): void {
  const changes = [...watched].flatMap(([id, sent]) => {
    const now = own?.get(id) ?? far.pictures.get(id);
    if (now) watched.set(id, now);
    return now ? changeOf(id, now, sent) : [];
  });
  if (changes.length) channel.send(Buffer.from(JSON.stringify(changes)));
}

/** Sends pictures of panes. No tmux client is involved, so nothing can reach a pane from here. */
export class Glance {
  readonly #sessions: Sessions;
  readonly #watchElsewhere: WatchElsewhere;
  readonly #pages = new Map<Channel, Page>();
  #timer: NodeJS.Timeout | undefined;
  #looking = false;

  constructor(sessions: Sessions, watchElsewhere: WatchElsewhere) {
    this.#watchElsewhere = watchElsewhere;
    this.#sessions = sessions;
  }

  accept(socket: WebSocket, device: Device): void {
    const channel = new Channel(socket);
    const far = this.#watchElsewhere(device, () => channel.hasCredit && sendChanges(channel, page));
    const page: Page = { watched: new Map(), far };
    this.#pages.set(channel, page);
    socket.on("close", () => {
      this.#pages.delete(channel);
      far.watch([]);
    });
    channel.listen(GlanceRequest, ({ sessionIds }) => {
      page.watched = new Map(sessionIds.map((id) => [id, page.watched.get(id)]));
      far.watch(sessionIds);
      if (!this.#looking) this.#lookIn(FIRST_LOOK_MS);
    });
  }

  #lookIn(delayMs: number): void {
    clearTimeout(this.#timer);
    if (![...this.#pages.values()].some(({ watched }) => watched.size)) return;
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
    const pictures = await this.#capture(new Set(ready.flatMap(([, { watched }]) => [...watched.keys()])));
    for (const [channel, page] of ready) {
      if (!channel.isOpen) continue;
      sendChanges(channel, page, pictures);
      page.far.connect();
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
