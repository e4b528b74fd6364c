import { z } from "zod";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import type { Content, Entry } from "../../../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../../../shared/sessions/conversation/excerpt.ts";
import {
  MAX_BLOCKS_PER_RECORD,
  MAX_TOOL_CHARACTERS,
} from "../../../../shared/sessions/conversation/limits.ts";
import { MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import { parseJson } from "../../../platform/json.ts";
import type { Line } from "../../../platform/lines.ts";
import { note, PICTURE_TYPES, said } from "../../transcript-content.ts";
import { Item, itemContent } from "./items.ts";
import { type RolloutRecord, readRecord } from "./records.ts";

const Questions = z.object({ questions: z.array(z.object({ question: z.string() })).min(1) });
const Answers = z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) });

/** An item names a picture by its path. Its bytes are in what the model was sent. */
export function picturesIn(record: RolloutRecord | undefined): { type: string; base64: string }[] {
  const parts = record?.type === "message" ? record.content : record && "output" in record && record.output;
  return (Array.isArray(parts) ? parts : []).flatMap(({ image_url: url = "" }) => {
    const type = PICTURE_TYPES.find((one) => url.startsWith(`data:${one};base64,`));
    return type ? { type, base64: url.slice(url.indexOf(",") + 1) } : [];
  });
}

function pictures(record: RolloutRecord): Content[] {
  return picturesIn(record)
    .slice(0, MAX_BLOCKS_PER_RECORD)
    .map((_, index) => ({ kind: "picture", index, sent: record.type === "message" }));
}

/** A question and its answer are the one call that Codex makes no item of. */
function question(callId: string, input: string): Content[] {
  const text = parseJson(input, Questions)
    ?.questions.map((one) => one.question)
    .join("\n");
  if (!text) return [];
  const title = oneLine(text, MAX_TITLE_CHARACTERS);
  return [{ kind: "call", callId, title, subagent: false, ...excerpt(text, MAX_TOOL_CHARACTERS) }];
}

function answer(callId: string, output: string): Content[] {
  const given = parseJson(output, Answers)?.answers;
  if (!given) return [];
  const text = Object.values(given)
    .map(({ answers }) => answers.join(", "))
    .join("\n");
  return [{ kind: "result", callId, failed: false, diff: null, ...excerpt(text, MAX_TOOL_CHARACTERS) }];
}

/** What one record says to a person. */
export function contentOf(record: RolloutRecord | undefined): Content[] {
  switch (record?.type) {
    case "item_completed": {
      const item = Item.safeParse(record.item).data;
      try {
        return item ? itemContent(item) : [];
      } catch {
        // An input can be nested too deeply to be written out again.
        return [note("A part of this message cannot be shown")];
      }
    }
    case "user_message":
      return said("prompt", record.message);
    case "agent_message":
      return said("reply", record.message);
    case "turn_aborted":
      return [note("Interrupted")];
    case "task_complete":
      return record.error ? [note("The request failed", record.error.message, true)] : [];
    case "message":
      return pictures(record);
    case "function_call":
      return record.name === "request_user_input" ? question(record.call_id, record.arguments) : [];
    case "function_call_output":
    case "custom_tool_call_output":
      return typeof record.output === "string" ? answer(record.call_id, record.output) : pictures(record);
    default:
      return [];
  }
}

export function entriesOf({ text, whole, start, end }: Line, ofSubagent: boolean): Entry[] {
  const record = whole ? readRecord(text) : undefined;
  // A subagent starts with a copy of what its parent's model was sent, cut off as if by an interrupt.
  if (ofSubagent && record?.type !== "item_completed") return [];
  const isTooLarge = !whole && /"type":"(event_msg|response_item)"/.test(text);
  const size = `${Math.round((end - start) / 2 ** 20)} MB`;
  const contents = isTooLarge ? [note(`A message of ${size} is too large to show`)] : contentOf(record);
  return contents.map((content) => ({ ...content, offset: start, at: record?.at ?? null }));
}
