import {
  type Dialect,
  type ModelRequest,
  piecesOf,
  type Reply,
  type StreamEvent,
} from "../../scripted-model.ts";

let nextId = 0;

function* events({ model }: ModelRequest, reply: Reply): Generator<StreamEvent> {
  const { text, tools = [] } = reply;
  const usage = { input_tokens: 100, output_tokens: 20 };
  const message = { id: `msg_${++nextId}`, type: "message", role: "assistant", model, content: [], usage };
  yield { type: "message_start", message };
  const words = piecesOf(reply).map((piece) => ({ type: "text_delta", text: piece }));
  const blocks = [
    ...(text ? [[{ type: "text", text: "" }, ...words]] : []),
    ...tools.map(({ name, input }) => [
      { type: "tool_use", id: `toolu_${++nextId}`, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]),
  ];
  for (const [index, [content_block, ...deltas]] of blocks.entries()) {
    yield { type: "content_block_start", index, content_block };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  yield { type: "message_delta", delta: { stop_reason: tools.length ? "tool_use" : "end_turn" }, usage };
  yield { type: "message_stop" };
}

/** What Claude Code talks to. */
export const messagesApi: Dialect = {
  path: "/v1/messages",
  parse: JSON.parse,
  events,
  isText: ({ delta }) => (delta as { type?: string } | undefined)?.type === "text_delta",
  failure: (status) => ({
    type: "error",
    error: { type: status === 429 ? "rate_limit_error" : "api_error", message: "Scripted failure" },
  }),
};
