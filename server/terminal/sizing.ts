import type { Size } from "../../shared/terminal/contract.ts";
import { poll } from "../platform/poll.ts";
import type { Reconciler } from "../sessions/reconciler.ts";
import type { TmuxClient } from "../tmux/client.ts";
import type { PaneRef } from "../tmux/panes.ts";
import { type Pane, surveyPane } from "../tmux/survey.ts";

/** Who decides the window's size. Calls come one at a time. */
export interface Sizing {
  take(size: Size): Promise<void>;
  release(): Promise<void>;
  /** Called when the reconciler may have a newer view of the pane. */
  check?(): Promise<void>;
  leave?(): Promise<void>;
}

export function desktopSizing(client: TmuxClient, hidden: boolean): Sizing {
  let counts = !hidden;
  return {
    async take(size) {
      if (!counts) await client.setSizing(true);
      counts = true;
      client.pty.resize(size);
    },
    async release() {
      if (counts) await client.setSizing(false);
      counts = false;
    },
  };
}

/** tmux applies a client's resize at most once a second. */
const RESIZE_TAKES_MS = 1500;

const isSame = (a: Size, b: Size): boolean => a.columns === b.columns && a.rows === b.rows;

const settle = (hasSettled: () => Promise<boolean>): Promise<unknown> =>
  poll(hasSettled, RESIZE_TAKES_MS, 50);

/**
 * A viewer follows the window's size, except during "Fit to this device". A fit sets no tmux option, but only
 * makes the viewer count as a client. So tmux restores the size by itself at the desk's next key, or if this
 * server dies.
 */
export class ViewerSizing implements Sizing {
  readonly #client: TmuxClient;
  readonly #pane: PaneRef;
  readonly #reconciler: Reconciler;
  readonly #announce: (size: Size, fitted: boolean) => void;
  #seen: Pane | undefined;
  #fit: { before: Size; deskInputAt: number } | undefined;

  constructor(
    client: TmuxClient,
    pane: PaneRef,
    reconciler: Reconciler,
    announce: (size: Size, fitted: boolean) => void,
  ) {
    this.#client = client;
    this.#pane = pane;
    this.#reconciler = reconciler;
    this.#announce = announce;
    this.#seen = reconciler.panes.find(pane);
    announce(client.pty.size, false);
  }

  async take(size: Size): Promise<void> {
    if (!this.#fit) {
      // The desk's last input is noted once, before resizing, so that a key typed during the resize still
      // ends the fit.
      const [{ window }] = await Promise.all([surveyPane(this.#pane), this.#reconciler.survey()]);
      const deskInputAt = this.#reconciler.panes.find(this.#pane)?.inputAt ?? 0;
      await this.#client.setSizing(true);
      this.#fit = { before: window.size, deskInputAt };
    }
    await this.#impose(size, true);
  }

  async release(): Promise<void> {
    if (!this.#fit) return;
    // With no other client, nothing else would bring the old size back.
    await this.#impose(this.#fit.before, false);
    // With only viewers attached, tmux sizes the window by them. Wait for all of them, or a slow one undoes
    // this.
    await settle(async () => {
      const { viewers, window } = await surveyPane(this.#pane);
      return viewers.every((size) => isSame(size, window.size));
    });
    await this.#client.setSizing(false);
    this.#fit = undefined;
  }

  leave(): Promise<void> {
    return this.release();
  }

  async check(): Promise<void> {
    const pane = this.#reconciler.panes.find(this.#pane);
    if (!pane || pane === this.#seen) return;
    this.#seen = pane;
    if (this.#fit && pane.inputAt > this.#fit.deskInputAt) return this.release();
    if (isSame(pane.window.size, this.#client.pty.size)) return;
    if (this.#fit) await this.#client.setSizing(false);
    this.#fit = undefined;
    this.#resize(pane.window.size, false);
  }

  /** Ends with a survey, from which other viewers of the window learn of its size. */
  async #impose(size: Size, fitted: boolean): Promise<void> {
    this.#resize(size, fitted);
    await settle(async () => isSame((await surveyPane(this.#pane)).window.size, size));
    await this.#reconciler.survey();
  }

  #resize(size: Size, fitted: boolean): void {
    this.#announce(size, fitted);
    this.#client.pty.resize(size);
  }
}
