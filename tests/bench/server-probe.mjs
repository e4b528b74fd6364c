// Loaded into the server by the deck's benchmarks. SIGUSR2 makes it print what it has used so far.
import { subscribe } from "node:diagnostics_channel";

const started = [];
subscribe("child_process", ({ process: child }) => {
  const at = Date.now();
  queueMicrotask(() => started.push({ at, program: child.spawnfile }));
});
process.on("SIGUSR2", () => {
  const { user, system } = process.cpuUsage();
  const usage = { at: Date.now(), cpuMs: (user + system) / 1000, bytes: process.memoryUsage.rss(), started };
  console.log(`usage ${JSON.stringify(usage)}`);
});
