import { Duplex, type Readable, type Writable } from "node:stream";
import { steadyNow } from "../../platform/clock.ts";

/** The bytes between two servers: ssh's input and output at one end, the Unix socket at the other. */
export class Wire extends Duplex {
  heardAt = steadyNow();
  readonly #input: Readable;
  readonly #output: Writable;

  constructor(input: Readable, output: Writable) {
    super();
    this.#input = input;
    this.#output = output;
    input.on("data", (chunk) => {
      this.heardAt = steadyNow();
      if (!this.push(chunk)) input.pause();
    });
    // What came before the end is still read: it may be the reason for a refusal.
    for (const event of ["end", "close"]) input.on(event, () => this.push(null));
    for (const stream of [input, output, this]) stream.on("error", () => {});
    this.on("end", () => this.destroy());
  }

  override _read(): void {
    this.#input.resume();
  }

  /** One write for all that is queued, since each becomes a packet of ssh's. */
  override _writev(queued: { chunk: Buffer }[], done: () => void): void {
    this.#output.write(Buffer.concat(queued.map(({ chunk }) => chunk)), () => done());
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#input.destroy();
    this.#output.destroy();
    done(error);
  }
}

/** The next line. All after it stays unread. Undefined if the stream ends first, or the line is too long. */
export function readLine(stream: Readable, maxBytes: number): Promise<string | undefined> {
  if (stream.destroyed || stream.readableEnded) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    let held = Buffer.alloc(0);
    function finish(line?: string): void {
      stream.pause().off("data", take).off("end", finish).off("close", finish);
      resolve(line);
    }
    function take(chunk: Buffer): void {
      held = Buffer.concat([held, chunk]);
      const end = held.subarray(0, maxBytes).indexOf("\n");
      if (end >= 0) {
        finish(held.toString("utf8", 0, end));
        if (end + 1 < held.length) stream.unshift(held.subarray(end + 1));
      } else if (held.length >= maxBytes) finish();
    }
    stream.on("data", take).on("end", finish).on("close", finish).resume();
  });
}
