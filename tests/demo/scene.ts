import { basename, join } from "node:path";
import { startClaude } from "../support/claude.ts";
import { startCodex } from "../support/codex.ts";
import type { Sandbox } from "../support/sandbox.ts";
import type { Server } from "../support/server.ts";
import { STORIES } from "./stories.ts";

// Auto mode, as Claude Code comes. The rules spare the scripted model from judging commands.
const PERMISSIONS = { allow: ["Bash(make reindex)", "Bash(make e2e)"], ask: ["Bash(git tag *)"] };
const ARGS = ["--settings", JSON.stringify({ permissions: PERMISSIONS })];
const ENV = ["CLAUDE_CODE_MAX_RETRIES=0", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1", "CLAUDE_CODE_ENABLE_TASKS=0"];

const GROUPS = { Shop: ["storefront", "checkout", "search", "emails"], Platform: ["api", "billing"] };

/** Starts real agents in small git repos, and leaves each in another state. */
export async function setScene(sandbox: Sandbox, names = Object.keys(STORIES)): Promise<void> {
  const scenes = names.map((name) => ({ cwd: sandbox.folder(name), ...STORIES[name] }));
  sandbox.write(join(sandbox.home, ".gitconfig"), "[user]\nname = Demo\nemail = demo@example.com\n");
  for (const { agent, cwd, branch, files = {}, prompt, steps } of scenes) {
    for (const [name, content] of Object.entries(files)) sandbox.write(join(cwd, name), content);
    for (const args of [
      ["init", "-b", "main"],
      ["add", "."],
      ["commit", "--allow-empty", "-m", "Start"],
      ["checkout", "-B", branch],
    ]) {
      await sandbox.run("git", args, { cwd });
    }
    sandbox.model.script(prompt, ...steps(cwd));
    const pane = await (agent
      ? startCodex(sandbox, { cwd })
      : startClaude(sandbox, { cwd, args: ARGS, env: ENV }));
    await pane.prompt(prompt);
  }
}

/** Sorts the scene's sessions into groups, through a device that is paired for just that. */
export async function groupScene(server: Server): Promise<void> {
  const device = await server.pair("full", "Demo set-up");
  const workspaceId = (await device.get("/api/deck")).body.workspaces[0].id;
  const groupOf: Record<string, string> = {};
  for (const [name, folders] of Object.entries(GROUPS)) {
    const { group } = (await device.post(`/api/workspaces/${workspaceId}/groups`, { name })).body;
    for (const folder of folders) groupOf[folder] = group.id;
  }
  for (const { id, cwd } of await device.sessions()) {
    await device.request("PUT", `/api/sessions/${id}/place`, {
      workspaceId,
      groupId: groupOf[basename(cwd)],
    });
  }
  await device.request("DELETE", `/api/devices/${device.id}`);
}
