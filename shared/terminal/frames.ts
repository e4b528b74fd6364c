/** Leads a frame of output that is not deflated. It is a block type that deflate never writes. */
export const PLAIN = 0b111;

/** Closes a socket for a reason that trying again would not change. The close frame says which. */
export const CLOSED_FOR_GOOD = 4400;

/** Closes a socket that a new attachment would put right. */
export const ATTACH_AGAIN = 1012;

/** The furthest that deflate can refer back. */
const WINDOW_BYTES = 32 * 1024;

/**
 * The latest output, which both ends keep. Each frame is deflated with it as the dictionary: as
 * small as one long stream, yet synchronous, and free to leave any frame plain.
 */
export class RecentOutput {
  readonly #store = new Uint8Array(2 * WINDOW_BYTES);
  #end = 0;

  get bytes(): Uint8Array {
    return this.#store.subarray(Math.max(0, this.#end - WINDOW_BYTES), this.#end);
  }

  add(output: Uint8Array): void {
    const tail = output.subarray(-WINDOW_BYTES);
    if (this.#end + tail.length > this.#store.length) {
      this.#store.copyWithin(0, this.#end - WINDOW_BYTES, this.#end);
      this.#end = WINDOW_BYTES;
    }
    this.#store.set(tail, this.#end);
    this.#end += tail.length;
  }
}

/** What a frame takes of the credit: its time on the link, and a little for its time in the parser. */
export function costOf(frame: Uint8Array, output: Uint8Array): number {
  return frame.length + (output.length >> 5);
}
