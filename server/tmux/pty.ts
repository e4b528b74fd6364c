import { writeSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { IPty } from "node-pty";
import type { Size } from "../../shared/terminal/contract.ts";
import { errorCode } from "../core/files.ts";
import { interceptReads } from "../core/node-insides.ts";
import { poll } from "../core/poll.ts";
import { childEnvironment } from "../core/programs.ts";

/** What node-pty has on Unix, and leaves out of its types. */
type UnixPty = IPty & {
  fd: number;
  ptsName: string;
  _socket: Socket;
  on(event: "close", listener: () => void): void;
};

const RETRY_WRITE_MS = 1;
const DRAIN_STEP_MS = 50;
const MAX_DRAIN_MS = 10_000;

/** A program on a pseudo-terminal. Every method is harmless once it has ended. */
export class Pty {
  readonly #pty: UnixPty;
  readonly #unwritten: Buffer[] = [];
  readonly #listeners: ((output: Buffer) => void)[] = [];
  #ended = false;
  /** Bytes of input that the program has had no room for yet. */
  backlog = 0;

  static async spawn(file: string, args: string[], { columns, rows }: Size): Promise<Pty> {
    const { spawn } = await import("node-pty");
    const options = { name: "xterm-256color", cols: columns, rows, env: childEnvironment(), encoding: null };
    return new Pty(spawn(file, args, options) as UnixPty);
  }

  private constructor(pty: UnixPty) {
    this.#pty = pty;
    pty.onData((output: unknown) => this.#tell(output as Buffer));
    interceptReads(pty._socket, (output) => {
      this.#tell(output);
      return true;
    });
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

  /** The bytes are lent: a listener that keeps them copies them. */
  onOutput(listener: (output: Buffer) => void): void {
    this.#listeners.push(listener);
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

  /** Directly, as node-pty's own `write` takes each key through the thread pool. */
  write(input: Buffer): void {
    this.backlog += input.length;
    if (this.#unwritten.push(input) === 1) this.#drain();
    // What has to wait is copied, as the caller may use its memory again.
    const rest = this.#unwritten.pop();
    if (rest) this.#unwritten.push(Buffer.from(rest));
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

  #tell(output: Buffer): void {
    for (const listener of this.#listeners) listener(output);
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
