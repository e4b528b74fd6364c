// Codex writes each message and tool call down once it is over, as an "item".
import { basename } from "node:path";
import { z } from "zod";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import type { CallAct, Content, FileDiff } from "../../../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../../../shared/sessions/conversation/excerpt.ts";
import {
  MAX_BLOCKS_PER_RECORD,
  MAX_TOOL_CHARACTERS,
} from "../../../../shared/sessions/conversation/limits.ts";
import { MAX_PATH_CHARACTERS, MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import { shellWord } from "../../../platform/shell-word.ts";
import { commandAct, fittedDiff, inputText, note, readable, said } from "../../transcript-content.ts";
import { hunksOf } from "../calls/patches.ts";
import { scriptIn } from "../threads/shell-line.ts";

const Text = z.string().catch("");
const Path = z.string().max(MAX_PATH_CHARACTERS);
const Texts = z
  .array(z.object({ text: z.string().optional() }))
  .catch([])
  .transform((parts) => parts.flatMap(({ text }) => text ?? []).join("\n"));
const call = { id: z.string().max(128), status: z.string().catch("completed") };

const Command = z.object({
  type: z.literal("CommandExecution"),
  ...call,
  command: z.array(z.string()),
  parsed_cmd: z.array(z.object({ type: z.string(), path: Path.nullish() })).catch([]),
  source: Text,
  aggregated_output: Text,
  exit_code: z.number().nullish(),
});

const Patch = z.object({
  type: z.literal("FileChange"),
  ...call,
  changes: z.record(
    Path,
    z.object({ type: z.string(), content: Text, unified_diff: Text, move_path: Path.nullish() }),
  ),
  stderr: Text,
});

export const Item = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["UserMessage", "AgentMessage"]), content: Texts }),
  z.object({ type: z.literal("Plan"), text: z.string() }),
  z.object({ type: z.literal("Reasoning"), summary_text: z.array(z.string()) }),
  z.object({ type: z.literal("ContextCompaction") }),
  Command,
  Patch,
  z.object({
    type: z.literal(["McpToolCall", "DynamicToolCall"]),
    ...call,
    server: Text,
    tool: z.string(),
    arguments: z.looseObject({}).catch({}),
    result: z.object({ content: Texts }).nullable().catch(null),
    error: z.object({ message: z.string() }).nullable().catch(null),
  }),
  z.object({ type: z.literal(["WebSearch", "Extension"]), ...call, query: z.string() }),
  z.object({ type: z.literal("ImageView"), ...call, path: Path }),
  z.object({
    type: z.literal("SubAgentActivity"),
    ...call,
    kind: z.literal("started"),
    agent_thread_id: z.guid(),
    agent_path: Text,
  }),
  z.object({
    type: z.literal("CollabAgentToolCall"),
    ...call,
    tool: z.literal("spawn_agent"),
    receiver_thread_ids: z.array(z.guid()),
    prompt: Text,
  }),
]);
type Item = z.infer<typeof Item>;

interface EndedCall {
  title: string;
  act: CallAct;
  input: string;
  output?: string;
  diff?: FileDiff;
}

function ended(
  { id: callId, status }: { id: string; status: string },
  { title, act, input, output = "", diff }: EndedCall,
): Content[] {
  const heading = { title: oneLine(title, MAX_TITLE_CHARACTERS), subagent: act.type === "subagent", act };
  const text = status === "declined" ? "It was not allowed." : readable(output);
  const outcome = { failed: status !== "completed", diff: diff ?? null };
  return [
    { kind: "call", callId, ...heading, ...excerpt(input, MAX_TOOL_CHARACTERS) },
    { kind: "result", callId, ...outcome, ...excerpt(text, MAX_TOOL_CHARACTERS) },
  ];
}

/** Codex reads and searches with commands, and says which of them do nothing else. */
function actOf(command: string, parts: z.infer<typeof Command>["parsed_cmd"]): CallAct {
  const [first] = parts;
  if (!first || parts.some(({ type }) => type === "unknown")) return commandAct(command);
  return first.type === "read" ? { type: "read", path: first.path ?? undefined } : { type: "search" };
}

function commandContent(item: z.infer<typeof Command>): Content[] {
  const input = scriptIn(item.command) ?? item.command.map(shellWord).join(" ");
  const output = item.aggregated_output + (item.exit_code ? `\nExit code ${item.exit_code}` : "");
  if (item.source === "user_shell")
    return [
      ...said("prompt", `! ${input}`),
      ...(output.trim() ? [{ ...note("Output", output), open: true }] : []),
    ];
  return ended(item, { title: `Bash: ${input}`, act: actOf(input, item.parsed_cmd), input, output });
}

/** One call for each file, since a result has one diff. */
function patchContent({ id, status, changes, stderr }: z.infer<typeof Patch>): Content[] {
  const files = Object.entries(changes);
  const shown = files.slice(0, MAX_BLOCKS_PER_RECORD).flatMap(([from, change], at) => {
    const path = change.move_path ?? from;
    const verb = { add: "Write", delete: "Delete" }[change.type] ?? "Edit";
    return ended(
      { id: `${id} ${at}`, status },
      {
        title: `${verb}: ${basename(path)}`,
        act: { type: "write", path },
        input: path === from ? path : `${from} → ${path}`,
        output: stderr,
        diff: fittedDiff(path, hunksOf(change.type, change.content || change.unified_diff)),
      },
    );
  });
  const left = files.length - MAX_BLOCKS_PER_RECORD;
  return left > 0 ? [...shown, note(`${left} more files of this change are not shown`)] : shown;
}

/** The thread of the subagent that an item started, if it started one. */
export function subagentOf(item: Item): string | undefined {
  if (item.type === "SubAgentActivity") return item.agent_thread_id;
  return item.type === "CollabAgentToolCall" ? item.receiver_thread_ids[0] : undefined;
}

export function itemContent(item: Item): Content[] {
  switch (item.type) {
    case "UserMessage":
      return said("prompt", item.content);
    case "AgentMessage":
      return said("reply", item.content);
    case "Plan":
      return said("reply", item.text);
    case "Reasoning":
      return said("thinking", item.summary_text.join("\n\n"));
    case "ContextCompaction":
      return [note("The conversation was compacted")];
    case "CommandExecution":
      return commandContent(item);
    case "FileChange":
      return patchContent(item);
    case "McpToolCall":
    case "DynamicToolCall":
      return ended(item, {
        title: [item.server, item.tool].filter(Boolean).join(" · "),
        act: { type: "other" },
        input: inputText(item.arguments),
        output: item.error?.message ?? item.result?.content,
      });
    case "WebSearch":
    case "Extension":
      return ended(item, { title: `WebSearch: ${item.query}`, act: { type: "search" }, input: item.query });
    case "ImageView": {
      const path = item.path.startsWith("file:")
        ? decodeURIComponent(new URL(item.path).pathname)
        : item.path;
      return ended(item, { title: `View: ${basename(path)}`, act: { type: "read", path }, input: path });
    }
    case "SubAgentActivity":
    case "CollabAgentToolCall": {
      const task = item.type === "SubAgentActivity" ? basename(item.agent_path) : item.prompt;
      return ended(item, { title: `Subagent: ${task}`, act: { type: "subagent" }, input: task });
    }
  }
}
