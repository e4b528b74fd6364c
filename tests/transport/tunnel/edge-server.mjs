// What the stand-ins share: the far end of a tunnel, on loopback. A test steers it by files in
// ~/edge: "offline" and "slow" keep the address from answering, and "no-websockets" refuses upgrades.
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";

export const file = (name) => join(homedir(), "edge", name);
export const is = (name) => existsSync(file(name));
export const record = (name, value) => appendFileSync(file(name), `${JSON.stringify(value)}\n`);

export function die(message) {
  console.error(`ERR ${message}`);
  process.exit(1);
}

/** Ends TLS on `port`, and forwards to `origin`. Returns the port. */
export async function openEdge(origin, port) {
  const tls = { key: readFileSync(file("key.pem")), cert: readFileSync(file("cert.pem")) };
  const edge = createServer(tls, (incoming, reply) => {
    const errorPage = (status) =>
      reply.writeHead(status, { "content-type": "text/html" }).end("<h1>Error</h1>");
    record("requests", incoming.url);
    if (is("slow") || is("offline")) return errorPage(530);
    const { method, headers } = incoming;
    const forward = request(origin + incoming.url, { method, headers }, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forward.on("error", () => errorPage(502)));
  });
  edge.on("upgrade", ({ url, headers }, client) => {
    client.on("error", () => {});
    if (is("no-websockets")) return client.end("HTTP/1.1 400 Bad Request\r\n\r\n");
    const upstream = connect(new URL(origin).port, "127.0.0.1").on("error", () => client.destroy());
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    client.pipe(upstream).pipe(client);
  });
  await once(edge.listen(port, "127.0.0.1"), "listening");
  return edge.address().port;
}
