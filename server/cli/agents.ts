// The one place where the command line names an agent's folder. Each part is loaded only when a
// command needs it, since an agent runs `pocketdeck todo` at every step.
import type { AgentSetup } from "../agents/setup.ts";
import type { Config } from "../platform/config.ts";

export async function loadAgentSetups(): Promise<AgentSetup[]> {
  const all = await Promise.all([
    import("../agents/claude/setup/index.ts"),
    import("../agents/codex/setup/index.ts"),
  ]);
  return all.map(({ setup }) => setup);
}

/** Those with steps to offer. As in the doctor, one that is missing is left out if the person has another. */
export async function agentsToSetUp(config: Config): Promise<AgentSetup[]> {
  const all = await loadAgentSetups();
  // Looking for a missing program starts the person's shell, which is slow, so it stops at the first one found.
  async function isInUse(agent: AgentSetup): Promise<boolean> {
    if (await agent.isPresent(config)) return true;
    for (const other of all) if (other !== agent && (await other.isPresent(config))) return false;
    return true;
  }
  const offered: AgentSetup[] = [];
  for (const agent of all) if (agent.steps.length && (await isInUse(agent))) offered.push(agent);
  return offered;
}

/** What is behind the commands that only Claude Code has. */
export const claudeCommands = {
  hooks: () => import("../agents/claude/setup/hooks-command.ts"),
  statusLine: () => import("../agents/claude/setup/status-line.ts"),
  todoSetup: () => import("../agents/claude/setup/todo-command.ts"),
  todoCaller: () => import("../agents/claude/todos/caller.ts"),
  rewriteHook: () => import("../agents/claude/headless/arguments.ts"),
};

export const codexCommands = {
  roleHook: () => import("../agents/codex/headless/hook.ts"),
};
