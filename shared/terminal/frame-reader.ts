import { inflateSync } from "fflate";
import { PLAIN, RecentOutput } from "./frames.ts";

/** The receiving end of one socket's binary frames. */
export class FrameReader {
  readonly #recent = new RecentOutput();

  /** Frames must be read in the order that they came. */
  read(frame: Uint8Array): Uint8Array {
    const output =
      frame[0] === PLAIN ? frame.subarray(1) : inflateSync(frame, { dictionary: this.#recent.bytes });
    this.#recent.add(output);
    return output;
  }
}
