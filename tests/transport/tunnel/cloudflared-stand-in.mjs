#!/usr/bin/env node
// Stands in for cloudflared and a Cloudflare account, which is ~/edge/account.json. In ~/edge,
// "crash" fails the start, "offline" drops the connection, and "stubborn" ignores SIGTERM.
// The network drops UDP, as an office's may, so only HTTP/2 connects.
import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { die, file, is, openEdge, record } from "./edge-server.mjs";

const names = ["config", "metrics", "url", "grace-period", "output", "name", "credentials-file", "protocol"];
const options = Object.fromEntries([
  ...names.map((name) => [name, { type: "string" }]),
  ...["overwrite-dns", "force"].map((name) => [name, { type: "boolean" }]),
]);
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const [, command = "quick", ...args] = positionals;
record("calls", [process.argv, process.env]);

const own = join(homedir(), ".cloudflared");
const config = readFileSync(flags.config ?? join(own, "config.yml"), "utf8");
const setting = (key) => JSON.parse(new RegExp(`${key}: (".*")`).exec(config)[1]);
const account = is("account.json")
  ? JSON.parse(readFileSync(file("account.json")))
  : { tunnels: [], dns: {} };
const find = (key) =>
  account.tunnels.find(({ id, name }) => key === id || key === name) ?? die("no such tunnel");

const ACCOUNT = {
  list() {
    const found = account.tunnels.filter(({ name }) => name === flags.name);
    console.log(JSON.stringify(found.length ? found.map(({ secret: _, ...tunnel }) => tunnel) : null));
  },
  create(name) {
    if (account.tunnels.some((tunnel) => tunnel.name === name)) die("tunnel with name already exists");
    const tunnel = { id: randomUUID(), name, secret: randomBytes(32).toString("base64"), connections: [] };
    writeFileSync(flags["credentials-file"] ?? join(own, `${tunnel.id}.json`), tunnel.secret, { flag: "wx" });
    account.tunnels.push(tunnel);
  },
  token: (name) =>
    console.log(btoa(JSON.stringify({ a: "account", s: find(name).secret, t: find(name).id }))),
  route(_dns, key, asked) {
    const hostname = account.zone && !asked.endsWith(`.${account.zone}`) ? `${asked}.${account.zone}` : asked;
    const { id } = find(key);
    if ((account.dns[hostname] ?? id) !== id && !flags["overwrite-dns"]) {
      die(
        "Failed to add route: code: 1003, reason: An A, AAAA, or CNAME record with that host already exists.",
      );
    }
    account.dns[hostname] = id;
    console.error(`INF Added CNAME ${hostname} which will route to this tunnel tunnelID=${id}`);
  },
  delete: (key) => account.tunnels.splice(account.tunnels.indexOf(find(key)), 1),
};

function openQuick() {
  if (config.includes("ingress") || process.env.TUNNEL_NAME)
    die("Cannot determine default origin certificate path");
  if (is("crash")) die("failed to request quick Tunnel: 429 Too Many Requests");
  return openEdge(flags.url, 0);
}

function openNamed() {
  const { TunnelID, TunnelSecret } = JSON.parse(readFileSync(setting("credentials-file")));
  if (TunnelID !== args[0] || find(TunnelID).secret !== TunnelSecret)
    die("Unauthorized: Invalid tunnel secret");
  if (account.dns[setting("hostname")] !== TunnelID) die("no DNS record leads here");
  return openEdge(setting("service"), Number(readFileSync(file("port"), "utf8")));
}

if (command === "login") {
  mkdirSync(own, { recursive: true });
  writeFileSync(join(own, "cert.pem"), "");
} else if (command in ACCOUNT) {
  if (!existsSync(join(own, "cert.pem"))) die("Cannot determine default origin certificate path");
  ACCOUNT[command](...args);
  writeFileSync(file("account.json"), JSON.stringify(account));
} else {
  if (is("stubborn")) process.on("SIGTERM", () => {});
  record("runs", { pid: process.pid, at: Date.now(), ...flags });
  const port = await (command === "run" ? openNamed() : openQuick());
  const metrics = new URL(`http://${flags.metrics}`);
  createServer(({ url }, reply) => {
    const status = url === "/ready" && (is("offline") || flags.protocol !== "http2") ? 503 : 200;
    const ready = { status, readyConnections: status === 200 ? 1 : 0 };
    reply.writeHead(status).end(JSON.stringify(url === "/ready" ? ready : { hostname: `localhost:${port}` }));
  }).listen(metrics.port, metrics.hostname);
}
