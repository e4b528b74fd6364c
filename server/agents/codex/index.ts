import type { AgentHost, AgentKind, AgentParts } from "../agent.ts";
import { ACCOUNTS } from "./accounts.ts";
import { AppServer } from "./app-server/client.ts";
import { COMPLETIONS } from "./completions.ts";
import { createLaunching } from "./launching.ts";
import { createMainJob } from "./main-job.ts";
import { storedPlan } from "./plan.ts";
import { AGENT_NAME, codexHome } from "./settings/home.ts";
import { Threads } from "./threads/threads.ts";
import { TRANSCRIPTS } from "./transcript/index.ts";

function create(host: AgentHost): AgentParts {
  const server = new AppServer(codexHome(), host.log);
  host.onStop(() => server.dispose());
  const threads = new Threads(host, server);
  return {
    ...createMainJob(host, server, threads),
    launching: createLaunching(host.config, server),
    accounts: ACCOUNTS,
    completions: COMPLETIONS,
    transcripts: TRANSCRIPTS,
    storedTodos: storedPlan,
  };
}

export const codex: AgentKind = { name: AGENT_NAME, label: "Codex", create };
