import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { fakeAgent } from "./fake-agent.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Client } from "./server.ts";

/** A stand-in for Claude Code in a plain terminal: a process, its session file and the real hook script. */
export function startOutsideTmux(sandbox: Sandbox, { cwd = sandbox.project, now = Date.now } = {}) {
  // The server takes the account from this environment, which must not be that of whoever runs the tests.
  const child = spawn("cat", { env: sandbox.env, stdio: ["pipe", "ignore", "ignore"] });
  sandbox.onDispose(() => child.kill());
  const agent = fakeAgent(sandbox, { CLAUDE_PID: String(child.pid) });
  const about = { pid: child.pid, sessionId: agent.conversationId, cwd, startedAt: now() };
  function report(status: "idle" | "busy" | "waiting"): void {
    const path = join(sandbox.claudeDir, "sessions", `${child.pid}.json`);
    const file = JSON.stringify({ ...about, status, statusUpdatedAt: now() });
    renameSync(sandbox.write(`${path}.draft`, file), path);
  }
  return {
    report,
    kill: () => child.kill(),
    send: (event: string, fields = {}) => agent.send(event, { cwd, ...fields }),
    /** Resolves once it waits. `printed` is the hook's output, when the request is over. */
    async ask(tool_name: string, tool_input: object) {
      const call = { cwd, tool_name, tool_input };
      await agent.send("PreToolUse", call);
      const printed = agent.send("PermissionRequest", call).then(({ stdout }) => stdout);
      report("waiting");
      // As Claude Code does on an answer, which confirms it.
      void printed.then((output) => output && report("busy"));
      return { printed };
    },
  };
}

/** The first message that a page gets, as it is sent. */
export async function readSnapshot(client: Client): Promise<string> {
  const socket = client.socket("/api/link");
  const [message] = await once(socket, "message");
  socket.terminate();
  return String(message);
}

export const liveState = async (client: Client) => JSON.parse(await readSnapshot(client)).state;
