import { once } from "node:events";
import { request as forward, type IncomingMessage } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { loopbackCertificate } from "./certificate.ts";
import type { Sandbox } from "./sandbox.ts";
import { startServer } from "./server.ts";

const ERROR_PAGE = "<!doctype html><title>Tunnel error</title><h1>Error 1033</h1>";

function requestHead({ method, url, headers }: IncomingMessage): string {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${method} ${url} HTTP/1.1\r\n${lines.join("")}\r\n`;
}

/** Stands in the tunnel's place: it ends TLS on loopback, and can fail as a tunnel or a network does. */
export async function startTlsProxy(sandbox: Sandbox) {
  const links = new Map<Duplex, Duplex>();

  const server = createServer(loopbackCertificate(sandbox), (request, response) => {
    const fail = (status: number) =>
      response.writeHead(status, { "content-type": "text/html" }).end(ERROR_PAGE);
    if (proxy.errorStatus) return void fail(proxy.errorStatus);
    const { method, url: path } = request;
    const headers = { ...request.headers, "x-forwarded-proto": "https" };
    const options = { host: "127.0.0.1", port: proxy.targetPort, method, path, headers, agent: false };
    const upstream = forward(options, (reply) => {
      if (proxy.losesReplies) return void reply.resume().on("end", () => request.socket.destroy());
      reply.pipe(response.writeHead(reply.statusCode as number, reply.headers));
    });
    request.pipe(upstream).on("error", () => (response.headersSent ? response.destroy() : fail(502)));
  });

  server.on("upgrade", (request, client) => {
    client.on("error", () => {});
    if (proxy.errorStatus || proxy.losesReplies) return void client.destroy();
    const upstream = connect(proxy.targetPort, "127.0.0.1").on("error", () => {});
    links.set(client, upstream);
    for (const side of [client, upstream]) {
      side.on("close", () => links.delete(client) && [client.destroy(), upstream.destroy()]);
    }
    upstream.write(requestHead(request));
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const proxy = {
    url: `https://localhost:${(server.address() as { port: number }).port}`,
    targetPort: 0,
    /** When set, every request gets an HTML error page with this status. */
    errorStatus: 0,
    /** When true, requests arrive and nothing comes back. */
    losesReplies: false,
    /** Leaves every open WebSocket open and dead, as a night in a pocket does. */
    freezeSockets() {
      for (const [client, upstream] of links) {
        client.unpipe(upstream);
        upstream.unpipe(client);
      }
    },
    cutSockets() {
      for (const client of links.keys()) client.destroy();
    },
  };
  sandbox.onDispose(() => {
    proxy.cutSockets();
    server.close();
    server.closeAllConnections();
  });
  return proxy;
}

/** The server, with its hooks installed, behind the proxy as its public address. */
export async function startBehindProxy(sandbox: Sandbox) {
  const proxy = await startTlsProxy(sandbox);
  const [server, hooks] = await Promise.all([
    startServer(sandbox, ["--public-url", proxy.url]),
    sandbox.pocketdeck("hooks", "install"),
  ]);
  if (hooks.code) throw new Error(hooks.stderr);
  proxy.targetPort = server.port;
  return { proxy, server };
}
