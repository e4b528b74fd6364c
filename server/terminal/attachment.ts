import { setTimeout as sleep } from "node:timers/promises";
import { type Attach, type Seat, type Size, TerminalRequest } from "../../shared/terminal/contract.ts";
import { ATTACH_AGAIN, CLOSED_FOR_GOOD } from "../../shared/terminal/frames.ts";
import { MAX_INPUT_BACKLOG_BYTES, MAX_INPUT_FRAME_BYTES } from "../../shared/terminal/limits.ts";
import type { Log } from "../platform/log.ts";
import type { Reconciler } from "../sessions/reconciler.ts";
import { attachClient, readWindow, type Selection, type TmuxClient } from "../tmux/client.ts";
import type { Pane, PaneRef } from "../tmux/panes.ts";
import type { Channel } from "./channel.ts";
import { isPassing, PaneTurns } from "./pane-turns.ts";
import { Relay } from "./relay.ts";
import { deskSizing, type Sizing, ViewerSizing } from "./sizing.ts";

const TOO_BIG = 1009;

/** Starting a process holds the server up, so none starts while tmux draws. */
const FIRST_SCREEN_MS = 20;

type Request = Exclude<TerminalRequest, { type: "ping" | "credit" }>;

type Selecting = Selection & { ticket?: number; isChosen?: boolean };

interface Parts {
  client: TmuxClient;
  relay: Relay;
  sizing: Sizing;
  /** A viewer has an active pane of its own. */
  turns?: PaneTurns;
}

type Attaching = Attach & { lastWindow?: Promise<string | undefined> };

/** One page's terminal: a socket joined to a tmux client. */
export class Attachment {
  readonly #channel: Channel;
  readonly #log: Log;
  readonly #seat: Seat;
  readonly #paneAtStart: Pane | undefined;
  #parts: Parts | undefined;
  /** Only the latest of each kind matters, so a page cannot pile up tmux commands. */
  readonly #wanted: { size?: Size | "release"; select?: Selecting; giveBack?: boolean; check?: boolean } = {};
  #work: Promise<void> | undefined;
  /** Keys wait here while it is not yet settled which pane they would reach. */
  #held: Buffer[] | undefined = [];
  #heldBytes = 0;
  /** The page has given the keyboard to something else, so a turn is only borrowed. */
  #hasLeft = false;

  constructor(channel: Channel, pane: PaneRef, attach: Attaching, reconciler: Reconciler, log: Log) {
    this.#seat = attach.seat;
    this.#paneAtStart = reconciler.panes.find(pane);
    this.#channel = channel;
    this.#log = log;
    channel.listen(
      TerminalRequest,
      (request) => this.#request(request),
      (input) => {
        if (input.length === MAX_INPUT_FRAME_BYTES) channel.tell({ type: "receiving" });
        this.#input(input);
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
    if (!this.#parts?.sizing.check) return;
    if (latest && latest !== this.#paneAtStart && this.#parts.client.isAdrift(latest.window))
      this.#attachAgain();
    this.#wanted.check = true;
    this.#work ??= this.#catchUp();
  }

  /** Resolves with the window that a desk was on. */
  async dispose(): Promise<string | undefined> {
    await this.#work;
    const parts = this.#parts;
    this.#parts = undefined;
    parts?.turns?.leave();
    await parts?.sizing.leave?.().catch(() => {});
    const window = this.#seat === "desk" ? await parts?.client.currentWindow() : undefined;
    parts?.client.pty.hangUp();
    return window;
  }

  async #open(
    pane: PaneRef,
    { seat, columns, rows, hidden, lastWindow }: Attaching,
    reconciler: Reconciler,
  ): Promise<void> {
    const size = columns && rows ? { columns, rows } : undefined;
    // A desk is drawn sooner from the last survey. Its keys wait until that is known to have been right.
    const window = seat === "desk" && size ? this.#paneAtStart?.window : undefined;
    const client = await attachClient(pane, { seat, size, hidden, window, lastWindow: await lastWindow });
    const relay = new Relay(client.pty, this.#channel);
    const announce = (next: Size, fitted: boolean): void => {
      relay.flush();
      this.#channel.tell({ type: "size", ...next, fitted });
    };
    const sizing =
      seat === "desk"
        ? deskSizing(client, Boolean(hidden))
        : new ViewerSizing(client, pane, reconciler, announce);
    const turns = seat === "desk" ? new PaneTurns(pane, client) : undefined;
    this.#parts = { client, relay, sizing, turns };
    // Until tmux has drawn, the pty would cook keys, and commands would not find the client.
    const ended = new Promise<void>((resolve) => client.pty.onEnd(resolve));
    await Promise.race([ended, new Promise((drawn) => client.pty.onOutput(drawn))]);
    if (window) {
      await sleep(FIRST_SCREEN_MS);
      const now = await readWindow(pane);
      if (now.id !== window.id || now.session.id !== window.session.id) this.#attachAgain();
    }
    void ended.then(() => {
      relay.flush();
      this.#channel.refuse("Detached from tmux.", CLOSED_FOR_GOOD);
    });
  }

  /** The only way from a page to a pane. */
  #input(input: Buffer): void {
    if (this.#parts?.turns?.displaced && !this.#held && !isPassing(input))
      this.#wantSelected({ window: false, pane: true });
    const backlog = this.#heldBytes + (this.#parts?.client.pty.backlog ?? 0);
    if (input.length > MAX_INPUT_FRAME_BYTES) {
      this.#channel.refuse(`A frame of input is at most ${MAX_INPUT_FRAME_BYTES / 1024} KB.`, TOO_BIG);
    } else if (backlog > MAX_INPUT_BACKLOG_BYTES) {
      this.#channel.refuse("Input came faster than tmux takes it.");
    } else if (this.#held) {
      this.#held.push(input);
      this.#heldBytes += input.length;
    } else {
      this.#write(input);
    }
  }

  #write(input: Buffer): void {
    if (!this.#parts || this.#parts.turns?.isBlindClick(input)) return;
    this.#parts.client.pty.write(input);
    this.#parts.relay.expectEcho();
  }

  #request(request: Request): void {
    if (request.type === "size") this.#wanted.size = { columns: request.columns, rows: request.rows };
    else if (request.type === "release") this.#wanted.size = "release";
    else if (request.type === "leave") this.#hasLeft = this.#wanted.giveBack = true;
    else if (this.#seat === "desk") {
      const { windowOnly, ticket } = request;
      const before = this.#wanted.select;
      if (!windowOnly) this.#hasLeft = false;
      this.#wantSelected(
        windowOnly
          ? { pane: false, ...before, window: true, ticket }
          : { pane: true, isChosen: true, window: true, ticket },
      );
    }
    // Someone is waiting to see the other window or the new size.
    if (this.#wanted.size !== "release" && request.type !== "leave") this.#parts?.relay.expectEcho();
    this.#work ??= this.#catchUp();
  }

  #wantSelected(select: Selecting): void {
    this.#wanted.select = select;
    this.#held ??= [];
    this.#work ??= this.#catchUp();
  }

  async #catchUp(): Promise<void> {
    const wanted = this.#wanted;
    const warn = (err: unknown): void => this.#log.warn({ err }, "terminal command failed");
    // Requests that came in the same packet are all known by the next turn.
    await Promise.resolve();
    while (this.#parts && this.#channel.isOpen) {
      const { client, sizing, turns } = this.#parts;
      const { select, giveBack, size, check } = wanted;
      wanted.select = wanted.giveBack = wanted.size = wanted.check = undefined;
      if (select && turns) await this.#select(client, turns, select);
      else this.#releaseHeld();
      if (this.#hasLeft && (select || giveBack) && !wanted.select) await turns?.giveBack().catch(warn);
      if (size) await (size === "release" ? sizing.release() : sizing.take(size)).catch(warn);
      if (check) await sizing.check?.().catch(warn);
      if (!wanted.select && !wanted.giveBack && !wanted.size && !wanted.check) break;
    }
    this.#work = undefined;
  }

  async #select(
    client: TmuxClient,
    turns: PaneTurns,
    { ticket, isChosen, ...what }: Selecting,
  ): Promise<void> {
    const select = async (): Promise<void> => {
      try {
        if ((await client.select(what)).wasCovered) turns.uncovered();
        if (ticket !== undefined) this.#channel.tell({ type: "selected", ticket });
      } catch {
        // The client has switched to another tmux session, where no key may go.
        this.#attachAgain();
      }
      this.#releaseHeld();
    };
    if (!what.pane) return select();
    if (what.window || (await client.currentWindow()) === client.windowId)
      return turns.take(select, Boolean(isChosen) && !this.#hasLeft);
    // The person is typing in another window, and this one is left as it is. Only one key passes,
    // since it may be the one that comes back.
    const key = this.#held?.shift();
    if (key && this.#channel.isOpen) this.#write(key);
    this.#releaseHeld();
  }

  #attachAgain(): void {
    this.#channel.refuse("The pane is elsewhere now.", ATTACH_AGAIN);
  }

  #releaseHeld(): void {
    if (this.#wanted.select) return;
    const held = this.#held ?? [];
    this.#held = undefined;
    this.#heldBytes = 0;
    if (this.#channel.isOpen) for (const input of held) this.#input(input);
  }
}
