import type { Transcripts } from "../../transcripts.ts";
import { findSubagentTranscript, isConversationId, listTranscripts } from "./files.ts";
import { readLastReply } from "./last-reply.ts";
import { readPicture } from "./pictures.ts";
import { QueuedPrompts } from "./queued.ts";
import { readLatest, readStretch } from "./read.ts";
import { findTranscript, summariseTranscript } from "./summary.ts";

export function createTranscripts(): Transcripts {
  const queued = new QueuedPrompts();
  return {
    callLagMs: 1500,
    find: findTranscript,
    isConversationId,
    list: listTranscripts,
    summarise: summariseTranscript,
    read: readStretch,
    picture: readPicture,
    latest: readLatest,
    lastReply: readLastReply,
    findSubagent: findSubagentTranscript,
    queued: (session) => queued.of(session),
  };
}
