import { Queue } from "../platform/queue.ts";
import type { TmuxClient } from "../tmux/client.ts";
import type { PaneRef } from "../tmux/panes.ts";

interface SharedWindow {
  terminals: Set<PaneFocus>;
  queue: Queue;
  /** The terminal that last set the active pane. */
  holder?: PaneFocus;
  /** The pane that a person last chose. */
  chosenPane?: string;
}

const windows = new Map<string, SharedWindow>();

const MOUSE = "\x1b[<";
const MOTION_OR_WHEEL = 32 | 64;

/** A click this soon after a zoomed pane gave way was aimed at that pane, and is dropped. */
export const UNSEEN_MS = 500;

const headOf = (input: Buffer): string => input.toString("latin1", 0, 6);

/**
 * Whether input is only a focus, motion or wheel report. Unlike a key or click, that does not select the
 * pane.
 */
export function isPassing(input: Buffer): boolean {
  const head = headOf(input);
  if (head.startsWith(MOUSE)) return (Number.parseInt(head.slice(3), 10) & MOTION_OR_WHEEL) !== 0;
  return head === "\x1b[I" || head === "\x1b[O";
}

/**
 * A tmux window has one active pane for all its desktop terminals, whose input arrives in no fixed order. So
 * each terminal makes its own pane active before it types, one terminal at a time.
 */
export class PaneFocus {
  readonly #pane: string;
  readonly #client: TmuxClient;
  readonly #key: string;
  readonly #window: SharedWindow;
  /** Whether another terminal has made its own pane the active one since this one did. */
  displaced: boolean;
  #uncoveredAt = -Infinity;

  constructor({ socket, id }: PaneRef, client: TmuxClient) {
    this.#pane = id;
    this.#client = client;
    this.#key = `${client.windowId} ${socket}`;
    this.#window = windows.get(this.#key) ?? { terminals: new Set(), queue: new Queue() };
    this.#window.terminals.add(this);
    this.displaced = (this.#window.holder ?? this).#pane !== id;
    windows.set(this.#key, this.#window);
  }

  /** `select` makes this pane the active one, and hands over the keys that waited for it. */
  take(select: () => Promise<void>, isChosen: boolean): Promise<void> {
    return this.#window.queue.run(async () => {
      if (isChosen) this.#window.chosenPane = this.#pane;
      await this.#displaceOthers();
      this.displaced = false;
      return select();
    });
  }

  /**
   * Makes the pane that the person last chose active again. Input can arrive after a switch, such as a
   * composed syllable or an upload's path, and must not undo the switch.
   */
  giveBack(): Promise<void> {
    return this.#window.queue.run(async () => {
      const { terminals, holder, chosenPane } = this.#window;
      const heir = [...terminals].find((terminal) => terminal.#pane === chosenPane);
      if (!heir || holder !== this || chosenPane === this.#pane) return;
      await heir.#displaceOthers();
      if ((await heir.#client.select({ window: false, pane: true })).wasCovered) heir.uncovered();
      heir.displaced = false;
    });
  }

  async #displaceOthers(): Promise<void> {
    const others = [...this.#window.terminals].filter((terminal) => terminal.#pane !== this.#pane);
    for (const terminal of others) terminal.displaced = true;
    this.#window.holder = this;
    // Let the others' input drain first, or the rest of a long paste would go to the newly active pane.
    await Promise.all(others.map((terminal) => terminal.#client.input.drained()));
  }

  /** Notes that this pane has just replaced a zoomed one on the screen. */
  uncovered(): void {
    this.#uncoveredAt = performance.now();
  }

  isBlindClick(input: Buffer): boolean {
    return performance.now() - this.#uncoveredAt < UNSEEN_MS && headOf(input).startsWith(MOUSE);
  }

  leave(): void {
    this.#window.terminals.delete(this);
    if (!this.#window.terminals.size) windows.delete(this.#key);
  }
}
