import type { AgentHost, AgentKind, AgentParts } from "../agent.ts";
import { ACCOUNTS } from "./accounts.ts";
import { AppServer } from "./app-server/client.ts";
import { COMPLETIONS } from "./completions.ts";
import { followDetails, queuedPrompts } from "./details.ts";
import { headlessIn } from "./headless/index.ts";
import { createLaunching } from "./launching.ts";
import { createMainJob } from "./main-job.ts";
import { storedPlan } from "./plan.ts";
import { AGENT_NAME, codexHome } from "./settings/home.ts";
import { checksFor } from "./setup/checks.ts";
import { PROCESSES } from "./terminals/processes.ts";
import { watchThreadless } from "./terminals/threadless.ts";
import { Threads } from "./threads/threads.ts";
import { TRANSCRIPTS } from "./transcript/index.ts";

function create(host: AgentHost): AgentParts {
  const server = new AppServer(codexHome(), host.log);
  host.onStop(() => server.dispose());
  const threads = new Threads(host, server);
  followDetails(host.sessions, server, threads);
  watchThreadless(host.sessions);
  return {
    ...createMainJob(host, server, threads),
    asksLast: true,
    processes: PROCESSES,
    launching: createLaunching(host.config, server),
    accounts: ACCOUNTS,
    completions: COMPLETIONS,
    transcripts: { ...TRANSCRIPTS, queued: (session) => queuedPrompts(server, session) },
    storedTodos: storedPlan,
    checks: (config) => checksFor(config, server),
    headless: headlessIn(host.home),
  };
}

export const codex: AgentKind = { name: AGENT_NAME, label: "Codex", create };
