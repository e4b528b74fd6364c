#!/usr/bin/env node
// Stands in for tailscale, in a tailnet where this machine is "localhost". ~/edge/signed-out stops it.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { die, file, is, openEdge, record } from "./edge-server.mjs";

const words = process.argv.slice(2);
const [, port, origin] = /^serve --https=(\d+) (\S+)$/.exec(words.join(" ")) ?? [];
record("calls", [process.argv]);

if (words.join(" ") === "status --json") {
  const signedIn = { BackendState: "Running", Self: { DNSName: "localhost." }, CertDomains: ["localhost"] };
  console.log(
    JSON.stringify(is("signed-out") ? { BackendState: "NeedsLogin", CertDomains: null } : signedIn),
  );
} else if (words.join(" ") === "serve status --json") {
  console.log(is("serving") ? readFileSync(file("serving"), "utf8") : "{}");
} else if (!origin || is("signed-out")) {
  die(origin ? "Logged out." : "unknown command");
} else {
  record("runs", { pid: process.pid });
  await openEdge(origin, port);
  const Web = { [`localhost:${port}`]: { Handlers: { "/": { Proxy: origin } } } };
  writeFileSync(file("serving"), JSON.stringify({ Foreground: { session: { Web } } }));
  process.on("SIGTERM", () => process.exit()).on("exit", () => rmSync(file("serving")));
}
