import { fileURLToPath } from "node:url";
import { SHRINK_PICTURE_MS, SMALL_PICTURE_BYTES } from "../../../shared/sessions/conversation/limits.ts";
import type { Picture } from "../../agents/transcripts.ts";
import { run } from "../../platform/run.ts";

/** Beside the bundle that this file is built into. */
const PROGRAM = "shrink.js";

/** One at a time, so that a page of screenshots does not start a process for each at once. */
let queue: Promise<unknown> = Promise.resolve();

/** The picture itself if it is small already, or cannot be shrunk, as a WebP cannot. */
export async function smallPicture(picture: Picture): Promise<Picture> {
  if (picture.bytes.length <= SMALL_PICTURE_BYTES) return picture;
  const program = fileURLToPath(new URL(PROGRAM, import.meta.url));
  const shrunk = queue
    .then(() => run(process.execPath, [program], { input: picture.bytes, timeoutMs: SHRINK_PICTURE_MS }))
    .then(
      (base64): Picture => ({ type: "image/jpeg", bytes: Buffer.from(base64, "base64") }),
      () => picture,
    );
  queue = shrunk;
  return shrunk;
}
