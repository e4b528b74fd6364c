import type { TmuxClient } from "../tmux/client.ts";
import type { PaneRef } from "../tmux/panes.ts";

interface SharedWindow {
  desks: Set<PaneTurns>;
  lastTurn: Promise<unknown>;
}

const windows = new Map<string, SharedWindow>();

/** Focus and mouse reports. They come from terminals without the keyboard too. */
export const isReport = (input: Buffer): boolean =>
  ["\x1b[I", "\x1b[O", "\x1b[<"].includes(input.toString("latin1", 0, 3));

/**
 * A window has one active pane for all its desks, and nothing orders their sockets. So desks that
 * show different panes of it take turns, and each knows when another has had one since its own.
 */
export class PaneTurns {
  readonly #pane: string;
  readonly #client: TmuxClient;
  readonly #key: string;
  readonly #window: SharedWindow;
  #displaced = false;

  constructor({ socket, id }: PaneRef, client: TmuxClient) {
    this.#pane = id;
    this.#client = client;
    this.#key = `${client.windowId} ${socket}`;
    this.#window = windows.get(this.#key) ?? { desks: new Set(), lastTurn: Promise.resolve() };
    this.#window.desks.add(this);
    windows.set(this.#key, this.#window);
  }

  get displaced(): boolean {
    return this.#displaced;
  }

  /** `select` makes this pane the active one, and hands over the keys that waited for it. */
  take(select: () => Promise<void>): Promise<void> {
    const turn = this.#window.lastTurn.then(async () => {
      const others = [...this.#window.desks].filter((desk) => desk.#pane !== this.#pane);
      for (const desk of others) desk.#displaced = true;
      // The rest of a long paste would follow the active pane.
      await Promise.all(others.map((desk) => desk.#client.pty.drained()));
      this.#displaced = false;
      return select();
    });
    this.#window.lastTurn = turn.catch(() => {});
    return turn;
  }

  leave(): void {
    this.#window.desks.delete(this);
    if (!this.#window.desks.size) windows.delete(this.#key);
  }
}
