import { type PastReply, replyIn } from "../../agents/claude/transcript/last-reply.ts";
import { readLines } from "../../platform/lines.ts";
import type { Tracked } from "../../sessions/sessions.ts";

/** The reply that the conversation ends with. Null if it ends otherwise; undefined if it cannot be read. */
export async function readLastReply({ transcriptPath }: Tracked): Promise<PastReply | null | undefined> {
  if (!transcriptPath) return undefined;
  try {
    for await (const { text } of readLines(transcriptPath)) {
      const reply = text ? replyIn(text) : undefined;
      if (reply !== undefined) return reply;
    }
  } catch {
    // The agent makes the file late, and clears old ones away.
  }
  return undefined;
}
