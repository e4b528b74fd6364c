// A thread that was forked, or taken back to an earlier prompt, does not copy what came before. Its rollout
// names another, and how much of that one counts.
import { z } from "zod";
import { MAX_ROLLOUT_CHAIN } from "../../../../shared/agents/limits.ts";
import { parseJson } from "../../../platform/json.ts";
import { type Cursor, type Line, readLines } from "../../../platform/lines.ts";
import { findRollout } from "./files.ts";

export const Base = z.object({ thread_id: z.guid(), end_byte_offset: z.number().int().positive() });

const FirstLine = z.object({ payload: z.object({ history_base: Base }) });

/** The part of one rollout that lies between two offsets of the whole history. */
interface Part {
  path: string;
  start: number;
  end: number;
}

async function partsOf(path: string, length = Infinity, depth = 0): Promise<Part[]> {
  let base: z.infer<typeof Base> | undefined;
  for await (const { text } of readLines(path, { after: 0 })) {
    base = parseJson(text, FirstLine)?.payload.history_base;
    break;
  }
  const basePath = base && depth < MAX_ROLLOUT_CHAIN && findRollout(base.thread_id);
  const earlier = basePath ? await partsOf(basePath, base?.end_byte_offset, depth + 1) : [];
  const start = earlier.at(-1)?.end ?? 0;
  return [...earlier, { path, start, end: start + length }];
}

/** As `readLines`, through a rollout and those that it goes on from, as if they were one file. */
export async function* readHistory(
  path: string,
  { before = Infinity, after }: Cursor = {},
): AsyncGenerator<Line> {
  const parts = await partsOf(path);
  const wanted =
    after === undefined
      ? parts.filter(({ start }) => start < before).reverse()
      : parts.filter(({ end }) => end > after);
  for (const { path: file, start, end } of wanted) {
    const cursor =
      after === undefined ? { before: Math.min(before, end) - start } : { after: Math.max(0, after - start) };
    for await (const line of readLines(file, cursor)) {
      if (start + line.end > end) break;
      yield { ...line, start: start + line.start, end: start + line.end };
    }
  }
}
