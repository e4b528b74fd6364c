import type { AgentHost, AgentKind, AgentParts } from "../agent.ts";
import { AppServer } from "./app-server/client.ts";
import { AGENT_NAME, codexHome } from "./home.ts";

function create(host: AgentHost): AgentParts {
  const server = new AppServer(codexHome(), host.log);
  host.onStop(() => server.dispose());
  return {
    start() {
      void server.start();
    },
  };
}

export const codex: AgentKind = { name: AGENT_NAME, label: "Codex", create };
