import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { configPath, saveSetting } from "../platform/config.ts";
import type { Core } from "../transport/core.ts";
import { agentsToSetUp } from "./agents.ts";
import { agrees } from "./questions.ts";
import type { UpFlags } from "./up-config.ts";

async function offerTunnel({ home, config }: Core): Promise<void> {
  console.log("\nA Cloudflare quick tunnel lets your phone reach this machine, with no account.");
  console.log("Only paired devices get in. Cloudflare can see the traffic.");
  config.tunnel = (await agrees("Open a tunnel?")) ? "quick" : "none";
  saveSetting(home, "tunnel", config.tunnel);
  console.log(`Saved as "tunnel" in ${configPath(home)}.\n`);
}

const markerIn = (home: string): string => join(home, "first-run-done");

export function markFirstRunDone(home: string): void {
  writeFileSync(markerIn(home), "");
}

/** Asks what neither a flag nor a setting has settled, once for each data folder. Needs a terminal. */
export async function askOnFirstRun(core: Core, flags: UpFlags): Promise<void> {
  const { home, config } = core;
  if (existsSync(markerIn(home))) return;
  for (const agent of await agentsToSetUp(config)) await agent.firstRun?.(home, agrees);
  if (!flags.tunnel && !config.publicUrl && config.tunnel === "none") await offerTunnel(core);
  markFirstRunDone(home);
}
