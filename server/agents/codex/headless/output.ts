// Reads what `codex exec --json` prints, and the lines that the run's hook adds.
import { z } from "zod";
import type { OutputEntry } from "../../../../shared/loop/contract.ts";
import { parseJson } from "../../../platform/json.ts";
import type { HeadlessResult } from "../../headless.ts";
import { parseStrictResult } from "./strict-schema.ts";

const Amount = z.number().catch(0);
const Text = z.string().catch("");

const LoggedCall = z.object({
  type: z.literal("pocketdeck.call"),
  title: z.string(),
  refusal: z.string().optional(),
});
export type LoggedCall = z.infer<typeof LoggedCall>;

const Line = z.discriminatedUnion("type", [
  LoggedCall,
  z.object({
    type: z.literal("item.completed"),
    item: z.object({ type: z.string(), status: Text, text: Text, message: Text, aggregated_output: Text }),
  }),
  z.object({ type: z.literal("turn.completed"), usage: z.record(z.string(), Amount).catch({}) }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: Text }) }),
]);

/** Remarks on how every role is run, which are no news to a person. */
const EXPECTED =
  /--dangerously-bypass-hook-trust|Untrusted project-local configuration|blocked by PreToolUse hook/;
/** On standard error, in Rust's quoting twice over. */
const FORBIDDEN = /Rejected\(\\"`\S+ -l?c (?:'|\\{3}")?(.*?)(?:'|\\{3}")?` rejected: /;

function refusalIn(line: string): { title: string; refusal?: string } | undefined {
  if (line.startsWith("{")) {
    const call = parseJson(line, LoggedCall);
    return call?.refusal ? call : undefined;
  }
  const command = FORBIDDEN.exec(line)?.[1];
  return command ? { title: `Bash: ${command}`, refusal: "A role may not run this." } : undefined;
}

/** What one line shows a person. A line that is not JSON is Codex's standard error. */
export function entriesOf(line: string): OutputEntry[] {
  const refused = refusalIn(line);
  if (refused) return [{ kind: "refused", text: `${refused.title}\n${refused.refusal}` }];
  const error = (text: string): OutputEntry[] =>
    text.trim() && !EXPECTED.test(text) ? [{ kind: "error", text }] : [];
  if (!line.startsWith("{")) return error(line.replace(/^\S+Z ERROR [\w:]+ (error=)?/, ""));
  const event = parseJson(line, Line);
  if (event?.type === "pocketdeck.call") return [{ kind: "tool", text: event.title }];
  if (event?.type === "turn.failed") return error(event.error.message);
  if (event?.type !== "item.completed") return [];
  const { type, status, text, message, aggregated_output: output } = event.item;
  if (type === "agent_message") return parseStrictResult(text) ? [] : [{ kind: "text", text }];
  return error(status === "failed" ? output : message);
}

export function refusalsOf(lines: string[]): string[] {
  return lines.flatMap((line) => refusalIn(line)?.title ?? []);
}

const RATE_LIMIT = /usage limit|429 Too Many Requests|rate limit/i;
const LASTING_FAILURES: [RegExp, HeadlessResult["needs"]][] = [
  [/401 Unauthorized|(log|sign) in again|not logged in|Missing environment variable/i, "login"],
  [/quota exceeded|out of credits|upgrade to Plus/i, "credit"],
  [/model\b.* (does not exist|is not supported|not found)/i, "model"],
];

/** Codex names a limit's end only in words: in local time, to the minute, and with no date if it is today. */
export function resetTimeIn(message: string, now: Date): number | null {
  const [, day, year, time] = /again at (?:(\w+ \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/.exec(message) ?? [];
  const at = Date.parse(`${day ? `${day} ${year}` : now.toDateString()} ${time}`);
  return time && at ? at + 60_000 : null;
}

/** From the last lines of a run. Undefined if it never got to its result. */
export function resultOf(lines: string[]): HeadlessResult | undefined {
  const events = lines.flatMap((line) => (line.startsWith("{") && parseJson(line, Line)) || []);
  const end = events.findLast(({ type }) => type.startsWith("turn."));
  if (!end) return undefined;
  const failure = end.type === "turn.failed" ? end.error.message || "It gave no reason." : null;
  const usage = end.type === "turn.completed" ? end.usage : {};
  const messages = events.flatMap((event) =>
    event.type === "item.completed" && event.item.type === "agent_message" ? event.item.text : [],
  );
  const rateLimited = RATE_LIMIT.test(failure ?? "");
  return {
    output: parseStrictResult(messages.at(-1) ?? ""),
    failure,
    needs: LASTING_FAILURES.find(([sign]) => !rateLimited && sign.test(failure ?? ""))?.[1],
    rateLimited,
    resetsAt: rateLimited ? resetTimeIn(failure ?? "", new Date()) : null,
    inputTokens: usage.input_tokens ?? 0,
    outputTokens: usage.output_tokens ?? 0,
    costUsd: 0,
  };
}
