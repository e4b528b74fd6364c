import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { settingsPath } from "../agents/claude/settings/file.ts";
import { hooksStatus } from "../agents/claude/setup/install.ts";
import { configPath, saveSetting } from "../platform/config.ts";
import type { Core } from "../transport/core.ts";
import { install } from "./hook-actions.ts";
import { agrees } from "./questions.ts";
import type { UpFlags } from "./up-config.ts";

async function offerHooks(home: string): Promise<void> {
  if (hooksStatus(home, undefined).installed) return;
  console.log(`\nHooks in ${settingsPath()} let pocketdeck see and answer Claude Code's prompts.`);
  if (await agrees("Install the hooks?")) console.log((await install()).text);
}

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
  // Settings that cannot be edited do not stop the server.
  await offerHooks(home).catch(({ message }: Error) =>
    console.log(`The hooks were not installed. ${message}`),
  );
  if (!flags.tunnel && !config.publicUrl && config.tunnel === "none") await offerTunnel(core);
  markFirstRunDone(home);
}
