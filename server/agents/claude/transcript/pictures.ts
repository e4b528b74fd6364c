import { z } from "zod";
import { parseJson } from "../../../platform/json.ts";
import { readLines } from "../../../platform/lines.ts";
import { PICTURE_TYPES } from "../../transcript-content.ts";
import type { Picture } from "../../transcripts.ts";

const Image = z.object({
  type: z.literal("image"),
  source: z.object({
    media_type: z.enum(PICTURE_TYPES),
    data: z.string(),
  }),
});
const Blocks = z.array(z.unknown());
const Result = z.object({ type: z.literal("tool_result"), content: Blocks });
const Holder = z.object({
  message: z.object({ content: Blocks }).optional(),
  attachment: z.object({ prompt: Blocks }).optional(),
});

/** A block's own picture, or those of the result that it is. */
export function picturesIn(block: unknown): z.infer<typeof Image>[] {
  const { type } = Object(block);
  if (type !== "image" && type !== "tool_result") return [];
  return (Result.safeParse(block).data?.content ?? [block]).flatMap((one) => Image.safeParse(one).data ?? []);
}

export async function readPicture(path: string, offset: number, index: number): Promise<Picture | undefined> {
  for await (const { text } of readLines(path, { after: offset })) {
    const record = parseJson(text, Holder);
    const source = (record?.message?.content ?? record?.attachment?.prompt)?.flatMap(picturesIn)[index]
      ?.source;
    return source && { type: source.media_type, bytes: Buffer.from(source.data, "base64") };
  }
  return undefined;
}
