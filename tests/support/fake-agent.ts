import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";

/** Feeds the installed hook script by hand, for events that are slow or impossible to get from the CLI. */
export function fakeAgent(sandbox: Sandbox, env = {}) {
  const conversationId = randomUUID();
  const raw = (input: string, ...args: string[]) =>
    sandbox.run("sh", [join(sandbox.dataDir, "pocketdeck-hook.sh"), ...args], { input, env });
  const send = (event: string, fields = {}) => {
    const payload = { session_id: conversationId, cwd: sandbox.project, hook_event_name: event, ...fields };
    return raw(JSON.stringify(payload), ...(event === "PermissionRequest" ? ["ask"] : []));
  };
  return {
    conversationId,
    raw,
    send,
    /** Resolves with what the hook prints, once the request is over. */
    ask: (command: string) =>
      send("PermissionRequest", { tool_name: "Bash", tool_input: { command }, permission_suggestions: [] }),
  };
}
