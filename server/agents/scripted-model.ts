import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface ToolCall {
  name: string;
  input: object;
}

/** One reply: text, tool calls, or an HTTP failure. A dialect maps the common tools to its agent's own. */
export interface Reply {
  text?: string;
  tools?: ToolCall[];
  status?: number;
  /** Streams the text a word at a time, as the real API does. */
  wordEveryMs?: number;
  headers?: Record<string, string>;
}

export interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: string | Block[];
}

/** The parts of a request that are read here, in the shape that the Messages API gives them. */
export interface ModelRequest {
  model: string;
  messages: { role: string; content: string | Block[] }[];
  tools?: unknown[];
  /** The request as it came, where that has another shape. */
  raw?: unknown;
}

export interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

/** One maker's API. */
export interface Dialect {
  path: string;
  parse(body: string): ModelRequest;
  events(request: ModelRequest, reply: Reply): Iterable<StreamEvent>;
  /** Whether an event brings more of the reply's text. */
  isText(event: StreamEvent): boolean;
  /** The body that goes with an HTTP failure. */
  failure(status: number, reply: Reply): object;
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

/** The pieces in which a reply's text is streamed. */
export const piecesOf = ({ text = "", wordEveryMs }: Reply): string[] =>
  wordEveryMs ? text.split(/(?<=\s)(?=\S)/) : [text];

/** A scripted model on loopback, for a real agent to talk to. One script serves every dialect. */
export async function startModel(...dialects: Dialect[]) {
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
    const dialect = dialects.find(({ path }) => path === request.url?.split("?")[0]);
    if (!body || !dialect) return void response.writeHead(404).end();
    const parsed = dialect.parse(body);
    requests.push(parsed);
    const step = stepFor(parsed);
    const reply = typeof step === "function" ? await step(parsed) : step;
    if (reply.status) {
      response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
      return void response.end(JSON.stringify(dialect.failure(reply.status, reply)));
    }
    response.writeHead(200, { "content-type": "text/event-stream", ...reply.headers });
    for (const event of dialect.events(parsed, reply)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      if (reply.wordEveryMs && dialect.isText(event)) await sleep(reply.wordEveryMs);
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
