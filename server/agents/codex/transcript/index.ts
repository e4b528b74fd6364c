import { z } from "zod";
import { readPage } from "../../transcript-reading.ts";
import type { Picture, Transcripts } from "../../transcripts.ts";
import { entriesOf, picturesIn } from "./entries.ts";
import { findThread, listThreads } from "./files.ts";
import { readHistory } from "./history.ts";
import { Item, subagentOf } from "./items.ts";
import { readLastReply, readLatest, recentRecords } from "./latest.ts";
import { readRecord } from "./records.ts";
import { summariseRollout } from "./summary.ts";

async function readPicture(path: string, offset: number, index: number): Promise<Picture | undefined> {
  for await (const { text } of readHistory(path, { after: offset })) {
    const picture = picturesIn(readRecord(text))[index];
    return picture && { type: picture.type, bytes: Buffer.from(picture.base64, "base64") };
  }
  return undefined;
}

async function findSubagent(parent: string, callId: string): Promise<string | null> {
  for await (const record of recentRecords(parent, /"(SubAgentActivity|CollabAgentToolCall)"/)) {
    const item = record.type === "item_completed" && Item.safeParse(record.item).data;
    const threadId = item && "id" in item && item.id === callId && subagentOf(item);
    if (threadId) return findThread(threadId);
  }
  return null;
}

/** Read from Codex's files, so that a conversation shows, and can be resumed, while no app server runs. */
export const TRANSCRIPTS: Transcripts = {
  find: findThread,
  // Anything else would be read by `codex resume` as a title, or as a flag.
  isConversationId: (text) => z.guid().safeParse(text).success,
  list: listThreads,
  summarise: (path) => summariseRollout(path),
  async read({ path, ofSubagent }, cursor) {
    const { page } = await readPage(
      (from) => readHistory(path, from),
      (line) => entriesOf(line, ofSubagent),
      cursor,
    );
    return page;
  },
  picture: readPicture,
  latest: readLatest,
  lastReply: readLastReply,
  findSubagent,
};
