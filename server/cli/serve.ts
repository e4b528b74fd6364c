import type { AgentSetup } from "../agents/setup.ts";
import { onDataLost } from "../host/data-folder.ts";
import { loadConfig } from "../platform/config.ts";
import { createDataFolder } from "../platform/home.ts";
import { serverMarker, startMarker } from "../platform/marker-process.ts";
import { type RunningServer, startServer } from "../server.ts";
import type { Core } from "../transport/core.ts";
import { requireNamedTunnel } from "../transport/tunnel/named.ts";
import { loadAgentSetups } from "./agents.ts";
import { Announcer } from "./announce.ts";
import { askOnFirstRun } from "./first-run.ts";
import { inTerminal } from "./questions.ts";
import type { UpFlags } from "./up-config.ts";
import { withFlags } from "./up-config.ts";

async function reportProblem(agent: AgentSetup, { home, config, log }: Core): Promise<void> {
  const problem = await agent.problem?.(home, config);
  if (!problem) return;
  log.warn(problem);
  console.log(problem);
}

/** Time for the tunnel to be closed. */
const LAST_STOP_MS = 3000;

/** Nothing is logged, since that would make the deleted folder again. */
function stopForLostData(server: RunningServer, path: string): void {
  const { api, log } = server.core;
  log.level = "silent";
  api.admission.isLockedHere = () => true;
  api.sockets.dispose();
  console.error(`pocketdeck: ${path} was deleted or replaced, so the server stops. Your sessions go on.`);
  setTimeout(() => process.exit(1), LAST_STOP_MS);
  void server.stop().finally(() => process.exit(1));
}

export async function serve(flags: UpFlags, asService: boolean): Promise<void> {
  const home = createDataFolder();
  const config = withFlags(loadConfig(home), flags);
  if (config.tunnel === "named") requireNamedTunnel(home);
  const agents = await loadAgentSetups();
  const server = await startServer(home, config);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => server.stop().finally(() => process.exit()));
  }
  onDataLost(server.core, (path) => stopForLostData(server, path));
  startMarker(serverMarker(home));
  for (const agent of agents) agent.refresh?.(home);
  console.log(`pocketdeck is serving at ${server.core.addresses.localUrl}`);

  if (inTerminal()) await askOnFirstRun(server.core, flags);
  for (const agent of agents) void reportProblem(agent, server.core);

  // The service's output is a file that rotates only between starts. server.log has the tunnel's news.
  const askedForQuick = flags.tunnel !== undefined && config.tunnel === "quick";
  const announcer = asService ? undefined : new Announcer(server, inTerminal() || askedForQuick);
  server.tunnel.open(config.tunnel);
  if (config.tunnel === "none") announcer?.fixedAddress();
}
