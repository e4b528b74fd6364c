import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hooksStatus } from "../claude/install.ts";
import { settingsPath } from "../claude/settings-file.ts";
import { configPath, saveSetting } from "../core/config.ts";
import type { Core } from "../core/core.ts";
import { install } from "./hook-actions.ts";
import type { UpFlags } from "./up.ts";

/** Ctrl-C at a question ends the run as it does anywhere else, with that question still open. */
async function ask(message: string): Promise<boolean> {
  const { confirm, isCancel } = await import("@clack/prompts");
  const answer = await confirm({ message });
  if (!isCancel(answer)) return answer;
  process.kill(process.pid, "SIGINT");
  return new Promise(() => {});
}

async function offerHooks(home: string): Promise<void> {
  if (hooksStatus(home, undefined).installed) return;
  console.log(`\nHooks in ${settingsPath()} let pocketdeck see and answer Claude Code's prompts.`);
  if (await ask("Install the hooks?")) console.log((await install()).text);
}

async function offerTunnel({ home, config }: Core): Promise<void> {
  console.log("\nA Cloudflare quick tunnel lets your phone reach this machine, with no account.");
  console.log("Only paired devices get in. Cloudflare can see the traffic.");
  config.tunnel = (await ask("Open a tunnel?")) ? "quick" : "none";
  saveSetting(home, "tunnel", config.tunnel);
  console.log(`Saved as "tunnel" in ${configPath(home)}.\n`);
}

/** Asks what neither a flag nor a setting has settled, once for each data folder. Needs a terminal. */
export async function askOnFirstRun(core: Core, flags: UpFlags): Promise<void> {
  const { home, config } = core;
  const asked = join(home, "first-run-done");
  if (existsSync(asked)) return;
  // Settings that cannot be edited do not stop the server.
  await offerHooks(home).catch(({ message }: Error) =>
    console.log(`The hooks were not installed. ${message}`),
  );
  if (!flags.tunnel && !config.publicUrl && config.tunnel === "none") await offerTunnel(core);
  writeFileSync(asked, "");
}
