#!/usr/bin/env node
// Stands in for tailscale, in a tailnet where this machine is "localhost". In ~/edge, "signed-out"
// stops it, and "funnel-enabled" is the admin's consent to Funnel.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { die, file, is, openEdge, record } from "./edge-server.mjs";

const words = process.argv.slice(2);
const [, command, port, origin] = /^(serve|funnel) --https=(\d+) (\S+)$/.exec(words.join(" ")) ?? [];
const read = (name) => readFileSync(file(name), "utf8");
const funnelPorts = ["443", "8443", read("port"), read("second-port")];
record("calls", [process.argv]);

if (words.join(" ") === "status --json") {
  const funnel = { funnel: null, [`https://tailscale.com/cap/funnel-ports?ports=${funnelPorts}`]: null };
  const Self = { DNSName: "localhost.", CapMap: { https: null, ...(is("funnel-enabled") && funnel) } };
  const signedIn = { BackendState: "Running", Self, CertDomains: ["localhost"] };
  console.log(
    JSON.stringify(is("signed-out") ? { BackendState: "NeedsLogin", CertDomains: null } : signedIn),
  );
} else if (words.join(" ") === "serve status --json") {
  const rules = readdirSync(file("")).filter((name) => name.startsWith("serving-"));
  const Foreground = Object.fromEntries(rules.map((name) => [name, JSON.parse(read(name))]));
  console.log(JSON.stringify(rules.length ? { Foreground } : {}));
} else if (!origin || is("signed-out")) {
  die(origin ? "Logged out." : "unknown command");
} else {
  if (command === "funnel" && !is("funnel-enabled")) {
    console.log(
      "Funnel is not enabled on your tailnet.\nTo enable, visit:\n\n  https://login.test/f/funnel\n",
    );
    record("asking", {});
    while (!is("funnel-enabled")) await sleep(50);
  }
  if (command === "funnel" && !funnelPorts.includes(port)) die(`port ${port} is not allowed for funnel`);
  record("runs", { pid: process.pid, command, origin });
  await openEdge(origin, port);
  const Web = { [`localhost:${port}`]: { Handlers: { "/": { Proxy: origin } } } };
  writeFileSync(file(`serving-${port}`), JSON.stringify({ TCP: { [port]: { HTTPS: true } }, Web }));
  process.on("SIGTERM", () => process.exit()).on("exit", () => rmSync(file(`serving-${port}`)));
}
