// The one place where the command line names an agent's folder. Each part is loaded only when a
// command needs it, since an agent runs `pocketdeck todo` at every step.
import type { AgentSetup } from "../agents/setup.ts";

export async function loadAgentSetups(): Promise<AgentSetup[]> {
  const all = await Promise.all([
    import("../agents/claude/setup/index.ts"),
    import("../agents/codex/setup/index.ts"),
  ]);
  return all.map(({ setup }) => setup);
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
