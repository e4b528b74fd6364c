import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface ToolCall {
  name: string;
  input: object;
}

/** One reply: text, tool calls, or an HTTP failure. */
export interface Reply {
  text?: string;
  tools?: ToolCall[];
  status?: number;
  /** Streams the text a word at a time, as the real API does. */
  wordEveryMs?: number;
  /** Sent with `status`. */
  headers?: Record<string, string>;
}

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: string | Block[];
}

/** The parts of a Messages API request that are read here. */
export interface ModelRequest {
  model: string;
  messages: { role: string; content: string | Block[] }[];
  tools?: unknown[];
}

export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

export const tool = (name: string, input: object): Reply => ({ tools: [{ name, input }] });
export const bash = (command: string, more = {}): Reply => tool("Bash", { command, ...more });

const blocksOf = ({ content = [] }: Pick<Block, "content">): Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

export const textOf = (message: Pick<Block, "content">): string =>
  blocksOf(message)
    .map((block) => block.text ?? "")
    .join("\n");

let nextId = 0;

interface StreamEvent {
  type: string;
  delta?: { text?: string; [field: string]: unknown };
  [field: string]: unknown;
}

function* events(model: string, { text, tools = [] }: Reply): Generator<StreamEvent> {
  const usage = { input_tokens: 100, output_tokens: 20 };
  const message = { id: `msg_${++nextId}`, type: "message", role: "assistant", model, content: [], usage };
  yield { type: "message_start", message };
  const blocks = [
    ...(text
      ? [
          [
            { type: "text", text: "" },
            { type: "text_delta", text },
          ],
        ]
      : []),
    ...tools.map(({ name, input }) => [
      { type: "tool_use", id: `toolu_${++nextId}`, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]),
  ];
  for (const [index, [content_block, delta]] of blocks.entries()) {
    yield { type: "content_block_start", index, content_block };
    yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  yield { type: "message_delta", delta: { stop_reason: tools.length ? "tool_use" : "end_turn" }, usage };
  yield { type: "message_stop" };
}

/** A scripted Messages API on loopback, for the real Claude Code to talk to. */
export async function startModel() {
  const scripts = new Map<string, Step[]>();
  const requests: ModelRequest[] = [];

  // The newest prompt that holds a cue picks the script; the replies since then pick the step.
  function stepFor({ messages, tools }: ModelRequest): Step {
    if (!tools?.length) return model.sideReply;
    let replies = 0;
    for (const message of messages.toReversed()) {
      if (message.role === "assistant") replies++;
      const cue =
        message.role === "user" && [...scripts.keys()].findLast((key) => textOf(message).includes(key));
      if (cue) return scripts.get(cue)?.[replies] ?? { text: "Done." };
    }
    return { text: "Done." };
  }

  const server = createServer(async (request, response) => {
    const body = await readText(request).catch(() => "");
    if (!body || request.url?.split("?")[0] !== "/v1/messages") return void response.writeHead(404).end();
    const parsed: ModelRequest = JSON.parse(body);
    requests.push(parsed);
    const step = stepFor(parsed);
    const reply = typeof step === "function" ? await step(parsed) : step;
    if (reply.status) {
      const error = {
        type: reply.status === 429 ? "rate_limit_error" : "api_error",
        message: "Scripted failure",
      };
      response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
      return void response.end(JSON.stringify({ type: "error", error }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events(parsed.model, reply)) {
      const words = reply.wordEveryMs && event.delta?.text?.split(/(?<=\s)(?=\S)/);
      for (const part of words
        ? words.map((text) => ({ ...event, delta: { ...event.delta, text } }))
        : [event]) {
        response.write(`event: ${part.type}\ndata: ${JSON.stringify(part)}\n\n`);
        if (words) await sleep(reply.wordEveryMs);
      }
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /** The reply to requests that offer no tools, such as the one for a title. */
    sideReply: { text: "ok" } as Step,
    /** Plays `steps`, one for each request, after a prompt that holds `cue`; then says "Done." */
    script(cue: string, ...steps: Step[]): void {
      scripts.set(cue, steps);
    },
    /** Every tool result that the model has been shown, as text, oldest first. */
    toolResults(): string[] {
      const blocks = requests.flatMap(({ messages }) => messages.flatMap(blocksOf));
      const results = blocks.filter((block) => block.type === "tool_result");
      return [...new Map(results.map((block) => [block.tool_use_id, textOf(block)])).values()];
    },
    stop(): void {
      server.close();
      server.closeAllConnections();
    },
  };
  return model;
}

export type Model = Awaited<ReturnType<typeof startModel>>;
