import { z } from "zod";
import type { Content } from "../../../../shared/sessions/conversation/contract.ts";
import { MAX_BLOCKS_PER_RECORD } from "../../../../shared/sessions/conversation/limits.ts";
import { parseJson } from "../../../platform/json.ts";
import { note, said } from "../../transcript-content.ts";
import { picturesIn } from "./pictures.ts";
import { tagged, typedText } from "./text.ts";
import { callContent, resultContent, ToolResult, ToolUse } from "./tools.ts";

// Most of a transcript's bytes are copies of requests, which are not worth parsing.
const OF_INTEREST = /"(sub)?type":\s*"(user|assistant|queued_command|local_command|informational)"/;

const Flag = z.boolean().catch(false);
const Blocks = z.union([z.string().transform((text) => [{ type: "text", text }]), z.array(z.unknown())]);

const TranscriptRecord = z.object({
  type: z.string(),
  subtype: z.string().catch(""),
  /** Of a `system` record. */
  content: z.string().catch(""),
  level: z.string().catch(""),
  timestamp: z.string().catch(""),
  isMeta: Flag,
  isSidechain: Flag,
  isCompactSummary: Flag,
  isApiErrorMessage: Flag,
  message: z.object({ content: Blocks }).optional(),
  /** A prompt that was typed during a turn. */
  attachment: z.object({ type: z.literal("queued_command"), prompt: Blocks }).optional(),
  toolUseResult: z.unknown().optional(),
});
type TranscriptRecord = z.infer<typeof TranscriptRecord>;

const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("thinking"), thinking: z.string() }),
  z.object({ type: z.literal(["image", "document"]) }),
  ToolUse,
  ToolResult,
]);

/** Claude Code writes things of its own as the user, each wrapped in a tag. */
function userText(text: string): Content[] {
  if (text.startsWith("[Request interrupted by user")) return [note("Interrupted")];
  const tag = /^\s*<([a-z-]+)>/.exec(text)?.[1];
  switch (tag) {
    case "bash-stdout":
    case "local-command-stdout":
    case "local-command-stderr": {
      const output = `${tagged(text, tag)}\n${tagged(text, "bash-stderr")}`;
      return output.trim() ? [{ ...note("Output", output), open: true }] : [];
    }
    case "task-notification":
      return [note(tagged(text, "summary") || "A background task ended", tagged(text, "result"))];
    case "system-reminder":
    case "local-command-caveat":
      return [];
    default:
      return said("prompt", typedText(text));
  }
}

/** A command that Claude Code ran by itself, or a warning, as for one that it does not know. */
function systemText({ subtype, content, level }: TranscriptRecord): Content[] {
  if (subtype === "local_command") return userText(content);
  return subtype === "informational" && level === "warning" ? [note("A warning", content, true)] : [];
}

function contentOf(block: z.infer<typeof Block> | undefined, record: TranscriptRecord): Content[] {
  switch (block?.type) {
    case "text":
      if (record.isCompactSummary) return [note("The conversation was compacted", block.text)];
      if (record.isApiErrorMessage) return [note("The request failed", block.text, true)];
      return record.type === "assistant" ? said("reply", block.text) : userText(block.text);
    case "thinking":
      return said("thinking", block.thinking);
    case "image":
    case "document":
      return [note(`Attached ${block.type}, not shown`)];
    case "tool_use":
      return [callContent(block)];
    case "tool_result":
      return [resultContent(block, record.toolUseResult)];
    default:
      return [];
  }
}

/** What one line of a transcript says to a person. A line that is not understood says nothing. */
export function readRecord(line: string, ofSubagent: boolean): { contents: Content[]; at: number | null } {
  const record = OF_INTEREST.test(line) ? parseJson(line, TranscriptRecord) : undefined;
  if (!record || record.isMeta || (record.isSidechain && !ofSubagent)) return { contents: [], at: null };
  const at = Date.parse(record.timestamp) || null;
  if (record.type === "system") return { contents: systemText(record), at };
  const isMessage = record.type === "user" || record.type === "assistant";
  const blocks = (isMessage ? record.message?.content : record.attachment?.prompt) ?? [];
  let index = 0;
  const contents = blocks.slice(0, MAX_BLOCKS_PER_RECORD).flatMap((block) => {
    try {
      const parsed = Block.safeParse(block).data;
      const sent = parsed?.type === "image";
      const pictures = picturesIn(block).map((): Content => ({ kind: "picture", index: index++, sent }));
      if (sent && pictures.length) return pictures;
      return [...contentOf(parsed, record), ...pictures.slice(0, MAX_BLOCKS_PER_RECORD)];
    } catch {
      // An input can be nested too deeply to be written out again.
      return [note("A part of this message cannot be shown")];
    }
  });
  const left = blocks.length - MAX_BLOCKS_PER_RECORD;
  if (left > 0) contents.push(note(`${left} more parts of this message are not shown`));
  return { contents, at };
}

/** Stands in for a message that is too long to read, going by the start of its line. */
export function contentOfOverlong(head: string, bytes: number): Content[] {
  if (head.startsWith('{"type":"api-request') || !/"role":\s*"(user|assistant)"/.test(head)) return [];
  const size = `${Math.round(bytes / 2 ** 20)} MB`;
  const callId = /"tool_use_id":\s*"([\w-]{1,128})"/.exec(head)?.[1];
  if (!callId) return [note(`A message of ${size} is too large to show`)];
  const text = `This result of ${size} is too large to show.`;
  return [{ kind: "result", callId, failed: false, diff: null, text, cut: 0 }];
}
