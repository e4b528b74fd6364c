import { randomUUID } from "node:crypto";
import { request } from "node:http";
import { join } from "node:path";
import { startPane } from "./claude.ts";
import type { Sandbox } from "./sandbox.ts";

/**
 * A session that costs no memory, for when there must be many or the agent does not matter: a real
 * tmux pane that echoes what it is sent, in a repo of its own, and a session file as Claude Code writes it.
 */
async function startStandIn(sandbox: Sandbox, name: string, status?: "idle") {
  const cwd = sandbox.folder(name);
  await sandbox.run("git", ["init", "-b", "main"], { cwd });
  const pane = await startPane(sandbox, ["sh", "-c", 'echo "Screen of $0"; exec cat -v', name], cwd);
  const [pid, sessionId] = [await pane.pid(), randomUUID()];
  const file = { pid, sessionId, cwd, startedAt: Date.now(), entrypoint: "cli", status };
  sandbox.write(join(sandbox.claudeDir, "sessions", `${pid}.json`), JSON.stringify(file));

  /** Sends what the hook script would, without the cost of starting it. */
  function hook(event: string, fields = {}): Promise<void> {
    const payload = JSON.stringify({ session_id: sessionId, cwd, hook_event_name: event, ...fields });
    const target = {
      socketPath: join(sandbox.dataDir, "pocketdeck.sock"),
      path: "/local/hook",
      method: "POST",
    };
    return new Promise((resolve, reject) => {
      request(target, (response) => response.resume().on("end", resolve))
        .on("error", reject)
        .end(`pid=${pid}&entrypoint=cli&tmux=&pane=&payload&${payload}`);
    });
  }
  return { name, cwd, pane, hook };
}

/** With a `status`, they are as Claude Code at its prompt. With none, hooks alone decide their state. */
export async function startFleet(sandbox: Sandbox, names: string[], status?: "idle") {
  const fleet: Awaited<ReturnType<typeof startStandIn>>[] = [];
  for (const name of names) fleet.push(await startStandIn(sandbox, name, status));
  return fleet;
}
