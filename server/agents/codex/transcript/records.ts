// The lines of a rollout, as far as they are read here.
import { z } from "zod";
import { parseJson } from "../../../platform/json.ts";
import { Base } from "./history.ts";

const Text = z.string().catch("");
const Parts = z.array(z.object({ text: z.string().optional(), image_url: z.string().optional() })).catch([]);

const Window = z
  .object({ used_percent: z.number(), window_minutes: z.number().nullish(), resets_at: z.number().nullish() })
  .nullable()
  .catch(null);

const Payload = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("session_meta"),
    id: z.string(),
    cwd: z.string(),
    /** An object for a subagent. */
    source: Text,
    git: z.object({ branch: z.string() }).optional().catch(undefined),
    history_base: Base.nullish(),
  }),
  z.object({ type: z.literal("turn_context"), model: z.string().max(200) }),
  z.object({ type: z.literal("item_completed"), item: z.unknown() }),
  // Older versions write these two in the place of items.
  z.object({ type: z.literal(["user_message", "agent_message"]), message: z.string() }),
  z.object({ type: z.literal(["task_started", "turn_aborted"]) }),
  z.object({
    type: z.literal("task_complete"),
    last_agent_message: Text,
    error: z.object({ message: z.string() }).nullable().catch(null),
  }),
  z.object({
    type: z.literal("token_count"),
    info: z
      .object({
        last_token_usage: z.object({ total_tokens: z.number() }),
        model_context_window: z.number().nullish(),
      })
      .nullable()
      .catch(null),
    rate_limits: z.object({ primary: Window, secondary: Window }).nullable().catch(null),
  }),
  // What the model was sent, and what it answered.
  z.object({ type: z.literal("message"), role: z.string(), content: Parts }),
  z.object({
    type: z.literal("function_call"),
    name: z.string(),
    call_id: z.string(),
    arguments: z.string(),
  }),
  z.object({
    type: z.literal(["function_call_output", "custom_tool_call_output"]),
    call_id: z.string(),
    output: z.union([z.string(), Parts]),
  }),
]);

const Envelope = z.object({ timestamp: Text, type: z.string(), payload: z.looseObject({}) });

export type RolloutRecord = z.infer<typeof Payload> & { at: number | null };

/** Undefined for a line that is not understood. */
export function readRecord(line: string): RolloutRecord | undefined {
  const envelope = parseJson(line, Envelope);
  const payload = envelope && Payload.safeParse({ type: envelope.type, ...envelope.payload }).data;
  return payload && { ...payload, at: Date.parse(envelope.timestamp) || null };
}
