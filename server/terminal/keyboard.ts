import type { TerminalRequest } from "../../shared/terminal/contract.ts";
import { MAX_INPUT_BACKLOG_BYTES, MAX_INPUT_FRAME_BYTES } from "../../shared/terminal/limits.ts";
import type { Selection, TmuxClient } from "../tmux/client.ts";
import type { Channel } from "./channel.ts";
import { isPassing, type PaneFocus } from "./pane-focus.ts";
import type { Relay } from "./relay.ts";

const TOO_BIG = 1009;

type Selecting = Selection & { ticket?: number; isChosen?: boolean };

interface Target {
  client: TmuxClient;
  relay: Relay;
  /** Absent for a viewer (a touch device), whose keys tmux sends to its pane whichever is active. */
  focus?: PaneFocus;
}

interface Owner {
  /** Asks for a call of `catchUp`. */
  wake(): void;
  attachAgain(): void;
}

/** The only way from a page to a pane. It holds keys back until they are sure to reach the right one. */
export class Keyboard {
  readonly #channel: Channel;
  readonly #owner: Owner;
  #target: Target | undefined;
  /** Only the latest matters, so a page cannot pile up tmux commands. */
  #select: Selecting | undefined;
  #mustGiveBack = false;
  #held: Buffer[] | undefined = [];
  #heldBytes = 0;
  /**
   * The page's focus has moved elsewhere. Late input still reaches this pane, and the active pane is then
   * restored.
   */
  #hasLeft = false;

  constructor(channel: Channel, owner: Owner) {
    this.#channel = channel;
    this.#owner = owner;
  }

  get isBehind(): boolean {
    return Boolean(this.#select) || this.#mustGiveBack;
  }

  /** Keys go on waiting until the first `catchUp`. */
  connect(target: Target): void {
    this.#target = target;
  }

  dispose(): void {
    this.#target?.focus?.leave();
    this.#target = undefined;
  }

  type(input: Buffer): void {
    if (this.#target?.focus?.displaced && !this.#held && !isPassing(input))
      this.#wantSelected({ window: false, pane: true });
    const backlog = this.#heldBytes + (this.#target?.client.input.backlog ?? 0);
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

  select({ windowOnly, ticket }: Extract<TerminalRequest, { type: "select" }>): void {
    if (!windowOnly) this.#hasLeft = false;
    this.#wantSelected(
      windowOnly
        ? { pane: false, ...this.#select, window: true, ticket }
        : { pane: true, isChosen: true, window: true, ticket },
    );
  }

  leave(): void {
    this.#hasLeft = this.#mustGiveBack = true;
  }

  /** Carries out what has been asked since the last call. Calls come one at a time. */
  async catchUp(): Promise<void> {
    if (!this.#target) return;
    const { client, focus } = this.#target;
    const [select, wasBehind] = [this.#select, this.isBehind];
    this.#select = undefined;
    this.#mustGiveBack = false;
    if (select && focus) await this.#carryOut(client, focus, select);
    else this.#releaseHeld();
    if (this.#hasLeft && wasBehind && !this.#select) await focus?.giveBack();
  }

  #write(input: Buffer): void {
    if (!this.#target || this.#target.focus?.isBlindClick(input)) return;
    this.#target.client.input.write(input);
    this.#target.relay.expectEcho();
  }

  #wantSelected(select: Selecting): void {
    this.#select = select;
    this.#held ??= [];
    this.#owner.wake();
  }

  async #carryOut(
    client: TmuxClient,
    focus: PaneFocus,
    { ticket, isChosen, ...what }: Selecting,
  ): Promise<void> {
    const select = async (): Promise<void> => {
      try {
        if ((await client.select(what)).wasCovered) focus.uncovered();
        if (ticket !== undefined) this.#channel.tell({ type: "selected", ticket });
      } catch {
        // The client has switched to another tmux session. Keys must not go there, so attach afresh.
        this.#owner.attachAgain();
      }
      this.#releaseHeld();
    };
    if (!what.pane) return select();
    if (what.window || (await client.currentWindow()) === client.windowId)
      return focus.take(select, Boolean(isChosen) && !this.#hasLeft);
    // The person is typing in another tmux window, so this window's active pane is left alone. Keys pass one
    // at a time, since any of them may switch back to this window.
    const key = this.#held?.shift();
    if (key && this.#channel.isOpen) this.#write(key);
    this.#releaseHeld();
  }

  #releaseHeld(): void {
    if (this.#select) return;
    const held = this.#held ?? [];
    this.#held = undefined;
    this.#heldBytes = 0;
    if (this.#channel.isOpen) for (const input of held) this.type(input);
  }
}
