import { writeSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import type { IPty } from "node-pty";
import type { Size } from "../../shared/terminal/contract.ts";
import { errorCode } from "../platform/files.ts";
import { poll } from "../platform/poll.ts";
import { childEnvironment } from "../platform/programs.ts";

/** What node-pty has on Unix, and leaves out of its types. */
type UnixPty = IPty & {
  fd: number;
  ptsName: string;
  on(event: "close", listener: () => void): void;
};

const RETRY_WRITE_MS = 1;
const DRAIN_STEP_MS = 50;
const MAX_DRAIN_MS = 10_000;

/** A program on a pseudo-terminal. Every method is harmless once it has ended. */
export class Pty {
  readonly #pty: UnixPty;
  readonly #unwritten: Buffer[] = [];
  #ended = false;
  /** Bytes of input that the program has had no room for yet. */
  backlog = 0;

  static async spawn(file: string, args: string[], { columns, rows }: Size): Promise<Pty> {
    // Loaded late, so that a broken binary gets a plain message. Through `import()`, Node 20 at times lacks `spawn`.
    const { spawn }: typeof import("node-pty") = createRequire(import.meta.url)("node-pty");
    const options = { name: "xterm-256color", cols: columns, rows, env: childEnvironment(), encoding: null };
    return new Pty(spawn(file, args, options) as UnixPty);
  }

  private constructor(pty: UnixPty) {
    this.#pty = pty;
    this.onEnd(() => {
      this.#ended = true;
    });
  }

  get device(): string {
    return this.#pty.ptsName;
  }

  get size(): Size {
    return { columns: this.#pty.cols, rows: this.#pty.rows };
  }

  onOutput(listener: (output: Buffer) => void): void {
    // With no encoding, node-pty gives buffers where its types say strings.
    this.#pty.onData((output: unknown) => listener(output as Buffer));
  }

  onEnd(listener: () => void): void {
    this.#pty.on("close", listener);
  }

  pause(): void {
    this.#pty.pause();
  }

  resume(): void {
    this.#pty.resume();
  }

  /** Straight to the descriptor: node-pty's own `write` queues without limit, and does not say how much waits. */
  write(input: Buffer): void {
    this.backlog += input.length;
    if (this.#unwritten.push(input) === 1) this.#drain();
  }

  /** Waits out any backlog, and one step more for the last of it, which the system still holds. */
  async drained(): Promise<void> {
    if (!this.backlog) return;
    await poll(async () => !this.backlog || this.#ended, MAX_DRAIN_MS, DRAIN_STEP_MS);
    if (!this.backlog) await sleep(DRAIN_STEP_MS);
  }

  /** The program is told even if the size is the same. */
  resize({ columns, rows }: Size): void {
    if (this.#ended) return;
    if (columns === this.#pty.cols && rows === this.#pty.rows) this.#pty.kill("SIGWINCH");
    else this.#pty.resize(columns, rows);
  }

  hangUp(): void {
    if (this.#ended) return;
    this.#pty.kill("SIGHUP");
    this.#pty.resume();
  }

  #drain(): void {
    for (let input = this.#unwritten[0]; input && !this.#ended; input = this.#unwritten[0]) {
      try {
        const written = writeSync(this.#pty.fd, input);
        this.backlog -= written;
        if (written < input.length) this.#unwritten[0] = input.subarray(written);
        else this.#unwritten.shift();
      } catch (error) {
        if (errorCode(error) === "EAGAIN") setTimeout(() => this.#drain(), RETRY_WRITE_MS);
        else this.hangUp();
        return;
      }
    }
  }
}
