import { hooksStatus, refreshHookScript } from "../claude/install.ts";
import { loadConfig } from "../core/config.ts";
import { createDataFolder } from "../core/home.ts";
import { startServer } from "../server.ts";
import { Announcer } from "./announce.ts";
import { askOnFirstRun } from "./first-run.ts";
import { hooksProblem } from "./hook-actions.ts";
import type { UpFlags } from "./up.ts";
import { withFlags } from "./up-config.ts";

/** Brings the hook script up to date, and says what else the hooks need. */
function checkHooks(home: string): string | undefined {
  try {
    refreshHookScript(home);
    return hooksProblem(hooksStatus(home, undefined));
  } catch (error) {
    return `The hooks could not be checked. ${(error as Error).message}`;
  }
}

export async function serve(flags: UpFlags): Promise<void> {
  const home = createDataFolder();
  const config = withFlags(loadConfig(home), flags);
  const server = await startServer(home, config);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => server.stop().finally(() => process.exit()));
  }
  let problem = checkHooks(home);
  console.log(`pocketdeck is serving at ${server.core.addresses.localUrl}`);

  const inTerminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  if (inTerminal) {
    await askOnFirstRun(server.core, flags);
    problem = checkHooks(home);
  }
  if (problem) console.log(problem);

  const askedForQuick = flags.tunnel !== undefined && config.tunnel === "quick";
  const announcer = new Announcer(server, inTerminal || askedForQuick);
  if (config.tunnel === "none") announcer.fixedAddress();
  else server.tunnel.on("change", (status) => announcer.tunnel(status)).open(config.tunnel);
}
