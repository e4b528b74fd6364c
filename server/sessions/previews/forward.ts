import { Agent, type IncomingMessage, ServerResponse, request as send } from "node:http";
import type { LookupFunction } from "node:net";
import type { Duplex } from "node:stream";
import { isAlive } from "../../platform/processes.ts";
import { answer, type Exchange, explain, responseHead } from "./exchange.ts";
import { type Ends, toBrowser, toDevServer } from "./headers.ts";
import type { Listener } from "./listeners.ts";

// Under the 5 s after which Node's own servers close a connection, so that none is reused just then.
const KEEP_ALIVE_MS = 4000;

/** Carries requests and WebSockets to one dev server. */
export class Forwarder {
  readonly #agent = new Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS });
  readonly #find: () => Promise<Listener | undefined>;
  #listener: Listener | undefined;

  /** `find` says who of the session listens on the port now. Another program may have taken it. */
  constructor(listener: Listener, find: () => Promise<Listener | undefined>) {
    this.#listener = listener;
    this.#find = find;
  }

  async forward(exchange: Exchange, ends: Ends): Promise<void> {
    if (!this.#listener || !isAlive(this.#listener.pid)) this.#listener = await this.#find();
    const { request, client } = exchange;
    if (client.destroyed) return;
    if (!this.#listener) return unanswered(exchange, ends);

    const isUpgrade = !(client instanceof ServerResponse);
    const headers = toDevServer(request.headers, ends);
    const options = {
      agent: this.#agent,
      host: "localhost",
      port: ends.port,
      lookup: only(this.#listener.hosts),
      autoSelectFamily: true,
      method: request.method,
      path: request.url,
      headers: isUpgrade ? { ...headers, connection: "upgrade", upgrade: "websocket" } : headers,
    };
    const upstream = send(options);
    let answered = false;
    client.on("close", () => upstream.destroy());
    upstream.on("error", () => {
      if (client.destroyed || answered) return;
      this.#listener = undefined;
      unanswered(exchange, ends);
    });
    upstream.on("response", (reply) => {
      answered = true;
      if (client instanceof ServerResponse) relay(reply, client, ends);
      else answer(exchange, reply.statusCode ?? 502, {});
    });
    if (client instanceof ServerResponse) return void request.pipe(upstream);
    upstream.end().on("upgrade", (reply, socket, head) => {
      answered = true;
      socket.setTimeout(0).unshift(head);
      const agreed = { ...toBrowser(reply.headers, ends), connection: "upgrade", upgrade: "websocket" };
      client.write(responseHead(101, agreed), "latin1");
      join(client, socket);
    });
  }

  dispose(): void {
    this.#agent.destroy();
  }
}

/** The name is never looked up, so nothing but loopback can be reached. */
function only(hosts: string[]): LookupFunction {
  const addresses = hosts.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
  return (_name, _options, found) => process.nextTick(found, null, addresses);
}

function relay(reply: IncomingMessage, client: ServerResponse, ends: Ends): void {
  const { statusCode = 0, headers } = reply;
  // Node reads a status such as 099, and throws when asked to write it.
  client.writeHead(statusCode < 100 ? 502 : statusCode, toBrowser(headers, ends));
  if (headers["content-type"]?.startsWith("text/event-stream")) client.flushHeaders();
  reply.on("error", () => client.destroy()).pipe(client);
}

function join(client: Duplex, server: Duplex): void {
  server.on("error", () => {}).on("close", () => client.end(() => client.destroy()));
  client.on("close", () => server.destroy());
  client.pipe(server).pipe(client);
}

// The status is 503, because Cloudflare replaces a 502's page with its own.
function unanswered(exchange: Exchange, { port }: Ends): void {
  const advice = "The dev server has stopped, or does not speak plain HTTP. Start it again, then reload.";
  explain(exchange, 503, `localhost:${port} does not answer`, advice);
}
