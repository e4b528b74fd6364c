import { setTimeout as sleep } from "node:timers/promises";
import { type Attach, type Size, TerminalRequest } from "../../shared/terminal/contract.ts";
import { ATTACH_AGAIN, CLOSED_FOR_GOOD } from "../../shared/terminal/frames.ts";
import { MAX_INPUT_FRAME_BYTES } from "../../shared/terminal/limits.ts";
import type { Log } from "../platform/log.ts";
import type { Reconciler } from "../sessions/reconciler.ts";
import { attachClient, type TmuxClient } from "../tmux/client.ts";
import type { PaneRef } from "../tmux/panes.ts";
import { type Pane, surveyPane } from "../tmux/survey.ts";
import type { Channel } from "./channel.ts";
import { Keyboard } from "./keyboard.ts";
import { PaneFocus } from "./pane-focus.ts";
import { Relay } from "./relay.ts";
import { desktopSizing, type Sizing, ViewerSizing } from "./sizing.ts";

/** Starting a process blocks the server briefly, so wait this long for tmux's first screen to go out. */
const FIRST_SCREEN_MS = 20;

type Request = Exclude<TerminalRequest, { type: "ping" | "credit" }>;

type Attaching = Attach & { lastWindow?: Promise<string | undefined> };

/** One page's terminal: a socket joined to a tmux client. */
export class Attachment {
  readonly #channel: Channel;
  readonly #log: Log;
  readonly #isViewer: boolean;
  readonly #paneAtStart: Pane | undefined;
  readonly #keyboard: Keyboard;
  #parts: { client: TmuxClient; relay: Relay; sizing: Sizing } | undefined;
  /** Only the latest of each kind matters, so a page cannot pile up tmux commands. */
  readonly #wanted: { size?: Size | "release"; check?: boolean } = {};
  #work: Promise<void> | undefined;
  #coveredBy: Pane["coveredBy"] = null;

  constructor(channel: Channel, pane: PaneRef, attach: Attaching, reconciler: Reconciler, log: Log) {
    this.#isViewer = attach.seat === "viewer";
    this.#paneAtStart = reconciler.panes.find(pane);
    this.#channel = channel;
    this.#log = log;
    this.#keyboard = new Keyboard(channel, {
      wake: () => this.#wake(),
      attachAgain: () => this.#attachAgain(),
    });
    channel.listen(
      TerminalRequest,
      (request) => this.#request(request),
      (input) => {
        if (input.length === MAX_INPUT_FRAME_BYTES) channel.tell({ type: "receiving" });
        this.#keyboard.type(input);
      },
    );
    this.#work = this.#open(pane, attach, reconciler).then(
      () => this.#catchUp(),
      (err: unknown) => {
        log.warn({ err }, "terminal did not attach");
        channel.refuse("tmux could not show this pane.", CLOSED_FOR_GOOD);
      },
    );
  }

  /** `latest` is the pane as the reconciler last saw it. */
  check(latest: Pane | undefined): void {
    if (!this.#isViewer || !this.#parts || !latest) return;
    if (latest !== this.#paneAtStart && this.#parts.client.isAdrift(latest.window)) this.#attachAgain();
    if (latest.coveredBy !== this.#coveredBy) this.#channel.tell({ type: "covered", by: latest.coveredBy });
    this.#coveredBy = latest.coveredBy;
    this.#wanted.check = true;
    this.#wake();
  }

  /** Resolves with the window that a desktop terminal was on. */
  async dispose(): Promise<string | undefined> {
    await this.#work;
    const parts = this.#parts;
    this.#parts = undefined;
    this.#keyboard.dispose();
    await parts?.sizing.leave?.().catch(() => {});
    const window = this.#isViewer ? undefined : await parts?.client.currentWindow();
    await parts?.client.detach();
    return window;
  }

  async #open(
    pane: PaneRef,
    { columns, rows, hidden, lastWindow }: Attaching,
    reconciler: Reconciler,
  ): Promise<void> {
    const isViewer = this.#isViewer;
    const size = columns && rows ? { columns, rows } : undefined;
    // To draw sooner, a desktop attaches to the window from the last survey. Keys wait until that is
    // confirmed.
    const window = !isViewer && size ? this.#paneAtStart?.window : undefined;
    const client = await attachClient(pane, { isViewer, size, hidden, window, lastWindow: await lastWindow });
    const relay = new Relay(client.pty, this.#channel);
    const announce = (next: Size, fitted: boolean): void => {
      relay.flush();
      this.#channel.tell({ type: "size", ...next, fitted });
    };
    const sizing = isViewer
      ? new ViewerSizing(client, pane, reconciler, announce)
      : desktopSizing(client, Boolean(hidden));
    this.#parts = { client, relay, sizing };
    this.#keyboard.connect({ client, relay, focus: isViewer ? undefined : new PaneFocus(pane, client) });
    // Wait for tmux's first output. Before it, the pty is not in raw mode, and tmux does not know the client.
    const ended = new Promise<void>((resolve) => client.pty.onEnd(resolve));
    await Promise.race([ended, new Promise((drawn) => client.pty.onOutput(drawn))]);
    if (window) {
      await sleep(FIRST_SCREEN_MS);
      const now = (await surveyPane(pane)).window;
      if (now.id !== window.id || now.session.id !== window.session.id) this.#attachAgain();
    }
    void ended.then(() => {
      relay.flush();
      this.#channel.refuse("Detached from tmux.", CLOSED_FOR_GOOD);
    });
  }

  #request(request: Request): void {
    if (request.type === "size") this.#wanted.size = { columns: request.columns, rows: request.rows };
    else if (request.type === "release") this.#wanted.size = "release";
    else if (request.type === "leave") this.#keyboard.leave();
    else if (!this.#isViewer) this.#keyboard.select(request);
    // The person is waiting to see the other window or the new size, so send the redraw at once.
    if (this.#wanted.size !== "release" && request.type !== "leave") this.#parts?.relay.expectEcho();
    this.#wake();
  }

  #wake(): void {
    this.#work ??= this.#catchUp();
  }

  /** The window is chosen first, so that a new size applies to the right one. */
  async #catchUp(): Promise<void> {
    const wanted = this.#wanted;
    const warn = (err: unknown): void => this.#log.warn({ err }, "terminal command failed");
    // Lets the other requests of the same packet be read first.
    await Promise.resolve();
    while (this.#parts && this.#channel.isOpen) {
      const { sizing } = this.#parts;
      const { size, check } = wanted;
      wanted.size = wanted.check = undefined;
      await this.#keyboard.catchUp().catch(warn);
      if (size) await (size === "release" ? sizing.release() : sizing.take(size)).catch(warn);
      if (check) await sizing.check?.().catch(warn);
      if (!this.#keyboard.isBehind && !wanted.size && !wanted.check) break;
    }
    this.#work = undefined;
  }

  #attachAgain(): void {
    this.#channel.refuse("The pane is elsewhere now.", ATTACH_AGAIN);
  }
}
