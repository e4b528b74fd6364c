import { z } from "zod";
import { parseJson } from "../../../platform/json.ts";
import { readLines } from "../../../platform/lines.ts";
import type { PastReply } from "../../transcripts.ts";

const Message = z.object({
  type: z.enum(["user", "assistant"]),
  isSidechain: z.literal(false).optional(),
  isMeta: z.literal(false).optional(),
  isApiErrorMessage: z.boolean().optional(),
  timestamp: z.string(),
  message: z.object({
    stop_reason: z.string().nullish(),
    content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]),
  }),
});

/** A command such as /context is recorded as the user's messages, though no turn begins. */
const LOCAL_COMMAND = /^<(command-name|local-command-\w+)>/;

/** Reads a transcript's line. Undefined if it is no message; null for a message that does not end a turn. */
function replyIn(line: string): PastReply | null | undefined {
  const entry = parseJson(line, Message);
  if (!entry) return undefined;
  const { content, stop_reason: stop } = entry.message;
  if (entry.type === "user" && typeof content === "string" && LOCAL_COMMAND.test(content)) return undefined;
  if (entry.type === "user" || entry.isApiErrorMessage || stop === "tool_use") return null;
  const text = typeof content === "string" ? content : content.findLast((block) => block.text)?.text;
  return text ? { text, at: Date.parse(entry.timestamp) } : null;
}

export async function readLastReply(path: string): Promise<PastReply | null | undefined> {
  try {
    for await (const { text } of readLines(path)) {
      const reply = text ? replyIn(text) : undefined;
      if (reply !== undefined) return reply;
    }
  } catch {
    // The agent makes the file late, and clears old ones away.
  }
  return undefined;
}
