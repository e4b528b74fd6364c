// What the end of a conversation says.
import type { Latest, RateLimit } from "../../../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../../../shared/sessions/conversation/excerpt.ts";
import {
  MAX_LAST_REPLY_CHARACTERS,
  PAGE_SCAN_BYTES,
} from "../../../../shared/sessions/conversation/limits.ts";
import { NO_LATEST, type PastReply } from "../../transcripts.ts";
import { contentOf } from "./entries.ts";
import { readHistory } from "./history.ts";
import { type RolloutRecord, readRecord } from "./records.ts";

/** Newest first, as far back as one page may read. Only the lines that match are parsed. */
export async function* recentRecords(path: string, wanted: RegExp): AsyncGenerator<RolloutRecord> {
  let scanned = 0;
  for await (const { text, start, end } of readHistory(path)) {
    const record = wanted.test(text) && readRecord(text);
    if (record) yield record;
    scanned += end - start;
    if (scanned >= PAGE_SCAN_BYTES) return;
  }
}

function limitsIn({ rate_limits }: RolloutRecord & { type: "token_count" }): RateLimit[] {
  return [rate_limits?.primary ?? [], rate_limits?.secondary ?? []].flat().map((window) => ({
    windowMinutes: window.window_minutes ?? null,
    usedPercent: window.used_percent,
    resetsAt: window.resets_at ? window.resets_at * 1000 : null,
  }));
}

export async function readLatest(path: string): Promise<Latest> {
  const latest = { ...NO_LATEST };
  for await (const record of recentRecords(path, /"(token_count|turn_context|AgentMessage|agent_message)"/)) {
    const [content] = contentOf(record);
    if (content?.kind === "reply") latest.reply ??= excerpt(content.text, MAX_LAST_REPLY_CHARACTERS);
    if (record.type === "turn_context") latest.model ??= record.model;
    if (record.type === "token_count") {
      latest.contextTokens ??= record.info?.last_token_usage.total_tokens ?? null;
      latest.contextLimit ??= record.info?.model_context_window ?? null;
      if (!latest.limits.length) latest.limits = limitsIn(record);
    }
    if (latest.reply && latest.model && latest.contextTokens !== null) break;
  }
  return latest;
}

export async function readLastReply(path: string): Promise<PastReply | null | undefined> {
  try {
    for await (const record of recentRecords(path, /"type":\s*"(task_started|task_complete|turn_aborted)"/)) {
      const text = record.type === "task_complete" && !record.error && record.last_agent_message;
      return text ? { text, at: record.at ?? 0 } : null;
    }
  } catch {
    // Its file may have been archived or deleted.
  }
  return undefined;
}
