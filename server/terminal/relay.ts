import type { Pty } from "../tmux/pty.ts";
import type { Channel } from "./channel.ts";

/** Output is gathered for one display frame while a person types or scrolls, and longer while they watch. */
const GATHER_MS = { typing: 16, watching: 125 };
const TYPING_MS = 1000;

/** Output this soon after a key is its echo, and leaves at once. */
const ECHO_MS = 50;

/** An echo up to this size is not worth the time that deflating takes. */
const PLAIN_ECHO_BYTES = 256;

/** More than a screen or two at a time would never be seen. tmux skips what is not read. */
const MAX_GATHERED_BYTES = 16 * 1024;

/** Moves a pty's output to its page, no faster than the page draws it. */
export class Relay {
  readonly #pty: Pty;
  readonly #channel: Channel;
  #gathered: Buffer[] = [];
  #gatheredBytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #keyAt = performance.now();
  #paused = false;

  constructor(pty: Pty, channel: Channel) {
    this.#pty = pty;
    this.#channel = channel;
    pty.onOutput((output) => this.#take(output));
    channel.onCredit = () => this.#regulate();
  }

  expectEcho(): void {
    this.#keyAt = performance.now();
    if (this.#timer) this.flush();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#gatheredBytes) this.#channel.send(Buffer.concat(this.#gathered));
    this.#gathered = [];
    this.#gatheredBytes = 0;
    this.#regulate();
  }

  #take(output: Buffer): void {
    if (!this.#channel.isOpen) return;
    const sinceKey = performance.now() - this.#keyAt;
    if (!this.#timer && sinceKey < ECHO_MS) {
      if (output.length <= PLAIN_ECHO_BYTES) this.#channel.sendPlain(output);
      else this.#channel.send(output);
    } else {
      this.#gathered.push(output);
      this.#gatheredBytes += output.length;
      if (this.#gatheredBytes >= MAX_GATHERED_BYTES) this.#flushIn(GATHER_MS.typing);
      else if (!this.#timer) this.#flushIn(sinceKey < TYPING_MS ? GATHER_MS.typing : GATHER_MS.watching);
    }
    this.#regulate();
  }

  #flushIn(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delayMs);
  }

  #regulate(): void {
    const full =
      this.#channel.isOpen && (!this.#channel.hasCredit || this.#gatheredBytes >= MAX_GATHERED_BYTES);
    if (full === this.#paused) return;
    this.#paused = full;
    if (full) this.#pty.pause();
    else this.#pty.resume();
  }
}
