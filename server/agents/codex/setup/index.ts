import { pathSetting } from "../../../platform/home.ts";
import { findUserProgram } from "../../../platform/programs.ts";
import type { AgentSetup } from "../../setup.ts";
import { AGENT_NAME } from "../settings/home.ts";
import { checksFor } from "./checks.ts";

/** Nothing is installed into Codex, so there is nothing to set up or take back. */
export const setup: AgentSetup = {
  isPresent: async ({ codexCommand: [name = "codex"] }) => Boolean(await findUserProgram(name)),
  steps: [],
  removals: () => [],
  checks: (_home, config) => checksFor(config),
  serviceVariables: () => ({ CODEX_HOME: pathSetting("CODEX_HOME") }),
  // Only the server knows them, and it spares the lists of its sessions.
  runningConversations: () => [],
  selfTest: {
    name: AGENT_NAME,
    label: "Codex",
    program: "codex",
    rehearse: async (folders) => (await import("../selftest/index.ts")).rehearse(folders),
  },
};
