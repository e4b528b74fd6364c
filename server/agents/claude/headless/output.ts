// Reads what a headless run prints with `--output-format stream-json`.

import { z } from "zod";
import type { OutputEntry } from "../../../../shared/loop/contract.ts";
import { parseJson } from "../../../platform/json.ts";
import type { HeadlessResult } from "../../headless.ts";
import { describeCall } from "../calls/tools.ts";

const Input = z.record(z.string(), z.unknown()).catch({});
const Amount = z.number().catch(0);

const Block = z.object({
  type: z.string(),
  id: z.string().catch(""),
  tool_use_id: z.string().catch(""),
  text: z.string().catch(""),
  name: z.string().catch(""),
  input: Input,
  is_error: z.boolean().catch(false),
  content: z.string().catch(""),
});

const Message = z.object({
  type: z.enum(["assistant", "user"]),
  message: z.object({ content: z.array(Block) }),
});

const Result = z.object({
  type: z.literal("result"),
  is_error: z.boolean().catch(false),
  api_error_status: z.number().nullish(),
  result: z.string().catch(""),
  subtype: z.string().catch(""),
  structured_output: z.unknown().optional(),
  total_cost_usd: Amount,
  usage: z.record(z.string(), Amount).catch({}),
  permission_denials: z
    .array(z.object({ tool_use_id: z.string(), tool_name: z.string(), tool_input: Input }))
    .catch([]),
});

const ApiFailure = z.object({ type: z.literal("assistant"), error: z.string() });

const LASTING_FAILURES = new Map<string, HeadlessResult["needs"]>([
  ["authentication_failed", "login"],
  ["billing_error", "credit"],
  ["model_not_found", "model"],
]);

const RateLimit = z.object({
  type: z.literal("rate_limit_event"),
  rate_limit_info: z.object({ status: z.literal("rejected"), resetsAt: z.number() }),
});

const REFUSAL = /^Permission to use .* denied|denied by your permission settings|No such tool available/s;

function entryOf(from: string, block: z.infer<typeof Block>): OutputEntry[] {
  if (block.type === "tool_use")
    return [{ kind: "tool", text: describeCall({ tool: block.name, input: block.input }) }];
  if (block.type === "text" && from === "assistant") return [{ kind: "text", text: block.text }];
  if (!block.is_error) return [];
  // What follows "IMPORTANT" is advice to the model.
  const text = block.content.replace(/<\/?tool_use_error>| IMPORTANT: .*/gs, "");
  return [{ kind: REFUSAL.test(text) ? "refused" : "error", text }];
}

/** What one line shows a person. A line that is not JSON is Claude Code's standard error. */
export function entriesOf(line: string): OutputEntry[] {
  if (!line.startsWith("{")) return line.trim() ? [{ kind: "error", text: line }] : [];
  const parsed = parseJson(line, Message);
  return parsed?.message.content.flatMap((block) => entryOf(parsed.type, block)) ?? [];
}

function lastOf<Schema extends z.ZodType>(
  lines: string[],
  type: string,
  schema: Schema,
): z.output<Schema> | undefined {
  const candidates = lines.filter((line) => line.includes(`"type":"${type}"`));
  return candidates.map((line) => parseJson(line, schema)).findLast(Boolean);
}

/** From the last lines of a run. Undefined if it never got to its result. */
export function resultOf(lines: string[]): HeadlessResult | undefined {
  const result = lastOf(lines, "result", Result);
  if (!result) return undefined;
  const tokens = (name: string): number => result.usage[`${name}_tokens`] ?? 0;
  // `subtype` says "success" even then.
  const rateLimited = result.is_error && result.api_error_status === 429;
  const resetsAt = rateLimited && lastOf(lines, "rate_limit_event", RateLimit)?.rate_limit_info.resetsAt;
  return {
    output: result.structured_output,
    failure: result.is_error ? result.result || result.subtype : null,
    needs: LASTING_FAILURES.get((result.is_error && lastOf(lines, "assistant", ApiFailure)?.error) || ""),
    rateLimited,
    resetsAt: resetsAt ? resetsAt * 1000 : null,
    inputTokens: tokens("input") + tokens("cache_creation_input") + tokens("cache_read_input"),
    outputTokens: tokens("output"),
    costUsd: result.total_cost_usd,
  };
}

/** The calls that were refused. The result's own list lacks those of a tool that the role was not given. */
export function refusalsOf(lines: string[]): string[] {
  const blocks = lines.flatMap((line) => parseJson(line, Message)?.message.content ?? []);
  const refused = new Set(
    blocks.filter(({ is_error, content }) => is_error && REFUSAL.test(content)).map((one) => one.tool_use_id),
  );
  const calls = new Map<string, string>();
  for (const call of lastOf(lines, "result", Result)?.permission_denials ?? [])
    calls.set(call.tool_use_id, describeCall({ tool: call.tool_name, input: call.tool_input }));
  // As the role wrote them: the result's list has a command as the hook rewrote it.
  for (const { id, name, input } of blocks)
    if (refused.has(id) || calls.has(id)) calls.set(id, describeCall({ tool: name, input }));
  return [...calls.values()];
}
