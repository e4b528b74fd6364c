import { type IncomingMessage, ServerResponse, request as send } from "node:http";
import type { Duplex } from "node:stream";
import type { Way } from "./dev-server.ts";
import { answer, type Exchange, explain, responseHead } from "./exchange.ts";
import { type Ends, toBrowser, toDevServer } from "./headers.ts";

/** Carries requests and WebSockets to one dev server. */
export class Forwarder {
  readonly #way: Way;

  constructor(way: Way) {
    this.#way = way;
  }

  async forward(exchange: Exchange, ends: Ends): Promise<void> {
    const way = await this.#way.options();
    const { request, client } = exchange;
    if (client.destroyed) return;
    if (!way) return unanswered(exchange, ends);

    const isUpgrade = !(client instanceof ServerResponse);
    const headers = toDevServer(request.headers, ends);
    const options = {
      ...way,
      method: request.method,
      path: request.url,
      headers: isUpgrade ? { ...headers, connection: "upgrade", upgrade: "websocket" } : headers,
    };
    const upstream = send(options);
    let answered = false;
    client.on("close", () => upstream.destroy());
    upstream.on("error", () => {
      if (client.destroyed || answered) return;
      this.#way.failed?.();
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
    this.#way.dispose?.();
  }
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
