import { childEnvironment } from "../../../platform/programs.ts";
import { run } from "../../../platform/run.ts";
import { readSettings } from "../settings/file.ts";
import { entriesIn, HookSettings } from "./install-entries.ts";

/** Runs the installed hook as Claude Code would, with the end event of a made-up conversation. */
export async function fireTestHook(conversationId: string): Promise<void> {
  const event = "SessionEnd";
  const entry = entriesIn(readSettings(HookSettings)).find((one) => one.event === event);
  if (!entry) return;
  const input = JSON.stringify({ hook_event_name: event, session_id: conversationId, reason: "other" });
  await run("/bin/sh", ["-c", String(entry.handler.command)], { env: childEnvironment(), input });
}
