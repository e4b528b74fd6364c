import { z } from "zod";
import { Hunk } from "../../../../shared/platform/contract.ts";
import type { CallAct, Content } from "../../../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../../../shared/sessions/conversation/excerpt.ts";
import { MAX_TOOL_CHARACTERS } from "../../../../shared/sessions/conversation/limits.ts";
import { MAX_PATH_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import { commandAct, fittedDiff, inputText, readable } from "../../transcript-content.ts";
import { actOf } from "../calls/rule-subject.ts";
import { describeCall, type ToolCall } from "../calls/tools.ts";

type Diff = Extract<Content, { kind: "result" }>["diff"];

const CallId = z.string().max(128);

export const ToolUse = z.object({
  type: z.literal("tool_use"),
  id: CallId,
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
});

export const ToolResult = z.object({
  type: z.literal("tool_result"),
  tool_use_id: CallId,
  is_error: z.boolean().catch(false),
  content: z
    .union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))])
    .catch(""),
});

const FileChange = z.object({
  filePath: z.string().max(MAX_PATH_CHARACTERS),
  structuredPatch: z.array(Hunk),
  type: z.string().optional(),
  content: z.string().optional(),
});

/** Its result is a note for the model, which says nothing to a person. */
const BackgroundLaunch = z.object({ status: z.literal("async_launched") });

function callActOf(call: ToolCall): CallAct | undefined {
  if (call.tool === "Agent" || call.tool === "Task") return { type: "subagent" };
  if (call.tool === "Glob" || call.tool === "WebSearch") return { type: "search" };
  const act = actOf(call);
  if (act?.type === "read" || act?.type === "write")
    return { type: act.type, path: act.path.slice(0, MAX_PATH_CHARACTERS) };
  if (act?.type === "command") return commandAct(act.command);
  return act && { type: act.type };
}

export function callContent({ id, name, input }: z.infer<typeof ToolUse>): Content {
  const text = name === "Bash" && typeof input.command === "string" ? input.command : inputText(input);
  const act = callActOf({ tool: name, input });
  return {
    kind: "call",
    callId: id,
    title: describeCall({ tool: name, input }),
    subagent: act?.type === "subagent",
    act,
    ...excerpt(text, MAX_TOOL_CHARACTERS),
  };
}

function diffOf(details: unknown): Diff {
  const change = FileChange.safeParse(details).data;
  if (!change) return null;
  const created = change.type === "create" && change.content?.replace(/\n$/, "").split("\n");
  const hunks = created
    ? [{ oldStart: 1, newStart: 1, lines: created.map((line) => `+${line}`) }]
    : change.structuredPatch;
  return fittedDiff(change.filePath, hunks);
}

/** `details` is the record's `toolUseResult`, which has the diff as it was applied. */
export function resultContent(result: z.infer<typeof ToolResult>, details: unknown): Content {
  const { tool_use_id: callId, is_error: failed, content } = result;
  const output =
    typeof content === "string" ? content : content.map(({ type, text }) => text ?? `[${type}]`).join("\n");
  const text = BackgroundLaunch.safeParse(details).success ? "Started in the background." : readable(output);
  return { kind: "result", callId, failed, diff: diffOf(details), ...excerpt(text, MAX_TOOL_CHARACTERS) };
}
