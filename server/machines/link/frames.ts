// A login script shares ssh's output with the link, and a job that it leaves in the background may print at
// any time. So the far command sends its bytes in frames, and all between them is dropped.
import { Transform } from "node:stream";
import { MAX_LOGIN_TEXT_BYTES } from "../../../shared/machines/limits.ts";

/** No UTF-8 text holds its first or last byte. */
const MARK = Buffer.from([0xff, 0x70, 0x64, 0xfe]);
const HEAD_BYTES = MARK.length + 2;

/** Linux lets no other writer into the middle of a write of this size to a pipe. */
const FRAME_BYTES = 4096;

/** Write each on its own. */
export function* framesOf(bytes: Buffer): Iterable<Buffer> {
  for (let at = 0; at < bytes.length; at += FRAME_BYTES - HEAD_BYTES) {
    const body = bytes.subarray(at, at + FRAME_BYTES - HEAD_BYTES);
    yield Buffer.concat([MARK, Buffer.from([body.length >> 8, body.length & 0xff]), body]);
  }
}

/** Passes on what is in frames. It fails on too much text in a row. */
export function unframe(): Transform {
  let held = Buffer.alloc(0);
  let dropped = 0;
  return new Transform({
    transform(chunk: Buffer, _, done) {
      held = Buffer.concat([held, chunk]);
      const bodies: Buffer[] = [];
      for (;;) {
        const found = held.indexOf(MARK);
        const start = found < 0 ? Math.max(0, held.length - MARK.length) : found;
        dropped += start;
        held = held.subarray(start);
        if (dropped > MAX_LOGIN_TEXT_BYTES) return done(new Error("its login script prints too much"));
        if (found < 0 || held.length < HEAD_BYTES) break;
        const end = HEAD_BYTES + held.readUInt16BE(MARK.length);
        if (held.length < end) break;
        bodies.push(held.subarray(HEAD_BYTES, end));
        held = held.subarray(end);
        dropped = 0;
      }
      done(null, bodies.length ? Buffer.concat(bodies) : undefined);
    },
  });
}
