import {
  type Block,
  type Dialect,
  type ModelRequest,
  piecesOf,
  type Reply,
  type StreamEvent,
  type ToolCall,
  textOf,
} from "../../scripted-model.ts";

interface InputItem {
  type?: string;
  role?: string;
  call_id?: string;
  content?: string | Block[];
  output?: string | Block[];
  tools?: unknown[];
}

interface ResponsesRequest {
  model: string;
  input: InputItem[];
  tools?: unknown[];
  client_metadata?: Record<string, string>;
}

/** Such as the one for a title, which quotes the prompt and may offer tools. */
function isSideRequest({ client_metadata }: ResponsesRequest): boolean {
  const { request_kind, thread_source } = JSON.parse(client_metadata?.["x-codex-turn-metadata"] ?? "{}");
  const isConversation = ["user", "subagent", "tui_side_chat", undefined].includes(thread_source);
  return (request_kind ?? "turn") !== "turn" || !isConversation;
}

/** A reply of several items counts once, and tool results come from the user, as in the Messages API. */
function parse(body: string): ModelRequest {
  const raw: ResponsesRequest = JSON.parse(body);
  const messages: { role: string; content: Block[] }[] = [];
  for (const { type = "message", role = "assistant", call_id, content, output, tools } of raw.input) {
    const last = messages.at(-1);
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
    if (type.endsWith("_output"))
      messages.push({
        role: "user",
        content: [{ type: "tool_result", tool_use_id: call_id, content: output }],
      });
    // A subagent's task, or its report. Either is a prompt to the one that gets it.
    else if (type === "agent_message")
      messages.push({ role: "user", content: [{ type: "text", text: JSON.stringify(content) }] });
    else if (role === "assistant" && last?.role === role) last.content.push(...blocks);
    else if (!tools) messages.push({ role, content: [...blocks] });
  }
  // The newer models get their tools as an item of the input.
  const tools = raw.tools ?? raw.input.flatMap((item) => item.tools ?? []);
  return { model: raw.model, messages, tools: isSideRequest(raw) ? [] : tools, raw };
}

let nextId = 0;

const message = (text: string) => ({
  type: "message",
  role: "assistant",
  id: `msg_${++nextId}`,
  content: [{ type: "output_text", text }],
});
const freeform = (name: string, input: string) => ({
  type: "custom_tool_call",
  call_id: `call_${++nextId}`,
  name,
  input,
});

/** `mcp__notes.save` names the tool `save` in a namespace. */
function functionCall(path: string, input: object) {
  const [name, namespace] = path.split(".").reverse();
  const call = { call_id: `call_${++nextId}`, name, namespace, arguments: JSON.stringify(input) };
  return { type: "function_call", ...call };
}

const marked = (mark: string, text: string): string => text.replace(/\n$/, "").replace(/^/gm, mark);
const patch = (...lines: string[]) =>
  freeform("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"));

const mayAsk = ({ messages }: ModelRequest): boolean =>
  !messages
    .map(textOf)
    .findLast((text) => text.includes("<permissions instructions>"))
    ?.includes("Approval policy is currently never");

/** The common tools become Codex's own. `Bash` asks to leave the sandbox, if Codex may ask at all. */
function itemFor(request: ModelRequest, { name, input }: ToolCall): object {
  const given = input as Record<string, string | undefined>;
  const { file_path, content = "", old_string = "", new_string = "" } = given;
  switch (name) {
    case "Bash": {
      const justification = given.description ?? "May I run this outside the sandbox?";
      const escalation = mayAsk(request) && { sandbox_permissions: "require_escalated", justification };
      return functionCall("exec_command", { cmd: given.command, yield_time_ms: 30_000, ...escalation });
    }
    case "Write":
      return patch(`*** Add File: ${file_path}`, marked("+", content));
    case "Edit":
      return patch(`*** Update File: ${file_path}`, "@@", marked("-", old_string), marked("+", new_string));
    case "StructuredOutput":
      return message(JSON.stringify(input));
    default:
      return given.freeform === undefined ? functionCall(name, input) : freeform(name, given.freeform);
  }
}

function* events(request: ModelRequest, reply: Reply): Generator<StreamEvent> {
  const id = `resp_${++nextId}`;
  yield { type: "response.created", response: { id } };
  if (reply.text) {
    const item = message(reply.text);
    yield { type: "response.output_item.added", item: { ...item, content: [] } };
    for (const delta of piecesOf(reply)) yield { type: "response.output_text.delta", delta };
    yield { type: "response.output_item.done", item };
  }
  for (const call of reply.tools ?? [])
    yield { type: "response.output_item.done", item: itemFor(request, call) };
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  yield { type: "response.completed", response: { id, usage } };
}

/** What Codex talks to. */
export const responsesApi: Dialect = {
  path: "/v1/responses",
  parse,
  events,
  isText: ({ type }) => type === "response.output_text.delta",
  failure: (status, { headers }) => ({
    error: {
      type: status === 429 ? "usage_limit_reached" : "server_error",
      message: "Scripted failure",
      resets_at: Number(headers?.["x-codex-primary-reset-at"]) || undefined,
    },
  }),
};
