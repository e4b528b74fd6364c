import { z } from "zod";
import type { Latest } from "../../../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../../../shared/sessions/conversation/excerpt.ts";
import { MAX_LAST_REPLY_CHARACTERS } from "../../../../shared/sessions/conversation/limits.ts";
import { parseJson } from "../../../platform/json.ts";
import { readable } from "../../transcript-content.ts";

const OF_INTEREST = /"(type":\s*"(assistant|cost-state)|subtype":\s*"compact_boundary)"/;

const Tokens = z.number().catch(0);

const LatestRecord = z.discriminatedUnion("type", [
  z.object({ type: z.literal("cost-state"), totalCostUSD: z.number() }),
  z.object({ type: z.literal("system"), compactMetadata: z.object({ postTokens: z.number() }) }),
  z.object({
    type: z.literal("assistant"),
    isSidechain: z.literal(false).optional(),
    message: z.object({
      // Claude Code's own messages, such as errors, come from the model "<synthetic>".
      model: z.string().regex(/^[^<].{0,200}$/),
      content: z.array(z.object({ text: z.string().optional() })),
      usage: z.object({
        input_tokens: Tokens,
        cache_creation_input_tokens: Tokens,
        cache_read_input_tokens: Tokens,
      }),
    }),
  }),
]);

/** Fills in what `later` lines left untold, from one line further back. */
export function latestIn(line: string, later: Latest): Latest {
  const record = OF_INTEREST.test(line) ? parseJson(line, LatestRecord) : undefined;
  switch (record?.type) {
    case "cost-state":
      // A total from before the last request is no longer true.
      return later.model ? later : { ...later, costUsd: later.costUsd ?? record.totalCostUSD };
    case "system":
      return { ...later, contextTokens: later.contextTokens ?? record.compactMetadata.postTokens };
    case "assistant": {
      const { model, content, usage } = record.message;
      const text = content.findLast((block) => block.text?.trim())?.text;
      return {
        ...later,
        reply: later.reply ?? (text ? excerpt(readable(text).trim(), MAX_LAST_REPLY_CHARACTERS) : null),
        model: later.model ?? model,
        contextTokens: later.contextTokens ?? Object.values(usage).reduce((sum, count) => sum + count),
      };
    }
    default:
      return later;
  }
}
