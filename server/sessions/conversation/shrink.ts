import { Jimp } from "jimp";
import { SMALL_PICTURE_PIXELS } from "../../../shared/sessions/conversation/limits.ts";

const WHITE = 0xffffffff;

/** A small JPEG of a picture. It holds its thread for up to a second. */
export async function shrink(bytes: Buffer): Promise<Buffer> {
  const picture = await Jimp.fromBuffer(bytes);
  const scale = Math.min(1, SMALL_PICTURE_PIXELS / Math.max(picture.width, picture.height));
  const [width, height] = [Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)];
  // JPEG has no transparency, and would show it as black.
  return new Jimp({ width, height, color: WHITE })
    .composite(picture.resize({ w: width, h: height }))
    .getBuffer("image/jpeg", { quality: 70 });
}
