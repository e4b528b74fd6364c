import { z } from "zod";
import { parseJson } from "../../../platform/json.ts";
import { readable } from "../../transcript-content.ts";
import { isSamePrompt, withoutPasteTags } from "../screen/prompt-text.ts";
import { typedByPerson, typedText } from "./text.ts";

const OF_INTEREST = /"(type":\s*"(user|queue-operation)|subtype":\s*"(local_command|informational))"/;

const Text = z.string().catch("");

const PromptRecord = z.object({
  type: z.enum(["user", "queue-operation", "system"]),
  timestamp: z.string().transform(Date.parse),
  operation: Text,
  content: Text,
  promptSource: Text,
  preventContinuation: z.boolean().catch(false),
  promptSubmitEnding: z
    .object({ ending: z.object({ reason: Text }) })
    .nullable()
    .catch(null),
  message: z
    .object({ content: z.union([z.string(), z.array(z.object({ text: Text }))]) })
    .optional()
    .transform(({ content } = { content: "" }) => (typeof content === "string" ? content : content[0]?.text)),
});
type PromptRecord = z.infer<typeof PromptRecord>;

const readRecord = (line: string): PromptRecord | undefined =>
  OF_INTEREST.test(line) ? parseJson(line, PromptRecord) : undefined;

/** What Claude Code did with a prompt. `reason` is in its own words, or a hook's. */
export type Intake = { outcome: "taken" } | { outcome: "refused"; reason: string };

function intakeIn(record: PromptRecord, sent: string): Intake | undefined {
  const { type, operation, content, message, promptSource } = record;
  if (record.preventContinuation && content.startsWith("UserPromptSubmit")) {
    const reason = record.promptSubmitEnding?.ending.reason || content.split("\n\n")[0];
    return { outcome: "refused", reason: `A hook blocked it: ${readable(reason ?? "").trim()}` };
  }
  if (type === "system" && content.startsWith(`Unknown command: ${sent.trim().split(/\s/)[0]}`)) {
    return { outcome: "refused", reason: content };
  }
  // One that leaves the queue was sent earlier, and only has the same words.
  const isNew = type === "queue-operation" ? operation === "enqueue" : promptSource !== "queued";
  return isNew && isSamePrompt(typedText(message || content), sent) ? { outcome: "taken" } : undefined;
}

/** What one line of a transcript says of the prompt `sent`, and when it was written. */
export function readIntake(line: string, sent: string): { at: number; intake?: Intake } | undefined {
  const record = readRecord(line);
  return record && { at: record.timestamp, intake: intakeIn(record, sent) };
}

/** Claude Code's queue after one more line of its transcript. A queue ends with the process that held it. */
export function queueAfter(queue: string[], line: string, processStartedAt: number): string[] {
  const record = line.startsWith('{"type":"queue-operation"') ? readRecord(line) : undefined;
  if (!record || record.timestamp < processStartedAt) return queue;
  if (record.operation === "enqueue") return [...queue, record.content];
  // A person's prompts leave before Claude Code's own notices.
  const leaving = record.content
    ? queue.indexOf(record.content)
    : Math.max(0, queue.findIndex(typedByPerson));
  return queue.filter((_, at) => at !== leaving);
}

/** The entries of a queue that a person wrote. */
export function promptsIn(queue: string[]): string[] {
  return queue.filter(typedByPerson).map((text) => readable(withoutPasteTags(text)).trim());
}
