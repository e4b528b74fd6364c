#!/usr/bin/env node
// Stands in for cloudflared and Cloudflare's edge, on loopback. A test steers it by files in
// ~/edge: "crash" fails the start, "offline" drops the connection, "slow" keeps the address from
// answering, and "stubborn" ignores SIGTERM.
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const file = (name) => join(homedir(), "edge", name);
const is = (name) => existsSync(file(name));

function die(message) {
  console.error(`ERR ${message}`);
  process.exit(1);
}

const text = { type: "string" };
const options = { config: text, metrics: text, url: text, "grace-period": text };
const { values: flags } = parseArgs({ options, allowPositionals: true });
if (is("stubborn")) process.on("SIGTERM", () => {});
appendFileSync(file("runs"), `${JSON.stringify({ pid: process.pid, at: Date.now(), ...flags })}\n`);

const config = readFileSync(flags.config ?? join(homedir(), ".cloudflared", "config.yml"), "utf8");
if (config.includes("ingress") || process.env.TUNNEL_NAME)
  die("Cannot determine default origin certificate path");
if (is("crash")) die("failed to request quick Tunnel: 429 Too Many Requests");

const tls = { key: readFileSync(file("key.pem")), cert: readFileSync(file("cert.pem")) };
const edge = createTlsServer(tls, (incoming, reply) => {
  const errorPage = (status) =>
    reply.writeHead(status, { "content-type": "text/html" }).end("<h1>Error</h1>");
  appendFileSync(file("requests"), `${incoming.url}\n`);
  if (is("slow") || is("offline")) return errorPage(530);
  const { method, headers } = incoming;
  const forward = request(flags.url + incoming.url, { method, headers }, (answer) =>
    answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
  );
  incoming.pipe(forward.on("error", () => errorPage(502)));
});
await once(edge.listen(0, "127.0.0.1"), "listening");

const metrics = new URL(`http://${flags.metrics}`);
createServer(({ url }, reply) => {
  const status = url === "/ready" && is("offline") ? 503 : 200;
  const ready = { status, readyConnections: status === 200 ? 1 : 0 };
  reply
    .writeHead(status)
    .end(JSON.stringify(url === "/ready" ? ready : { hostname: `localhost:${edge.address().port}` }));
}).listen(metrics.port, metrics.hostname);
