import type { AgentHost, AgentKind, AgentParts } from "../agent.ts";
import { ACCOUNTS } from "./accounts.ts";
import { AppServer } from "./app-server/client.ts";
import { AGENT_NAME, codexHome } from "./home.ts";
import { createLaunching } from "./launching.ts";

function create(host: AgentHost): AgentParts {
  const server = new AppServer(codexHome(), host.log);
  host.onStop(() => server.dispose());
  return {
    start() {
      void server.start();
    },
    launching: createLaunching(host.config, server),
    accounts: ACCOUNTS,
  };
}

export const codex: AgentKind = { name: AGENT_NAME, label: "Codex", create };
