import { AppError } from "../../shared/errors.ts";
import { dataFolder } from "../platform/home.ts";
import { isAlive } from "../platform/processes.ts";
import { printable } from "../todos/edits.ts";
import { dryRunFromEnvironment } from "../todos/environment.ts";
import { previewChanges } from "../todos/preview.ts";
import { type StoredList, TodoStore } from "../todos/store.ts";
import { loadAgentSetups } from "./agents.ts";
import { callServer } from "./client.ts";
import { report } from "./output.ts";
import type { TodoFlags } from "./report.ts";

const HOUR_MS = 3_600_000;

async function liveSessions(): Promise<string[]> {
  const { sessions } = await callServer("GET /local/sessions").catch(() => ({ sessions: [] }));
  return sessions.filter(({ state }) => state !== "ended").map(({ id }) => id);
}

export async function prune(hours: string, flags: TodoFlags): Promise<void> {
  if (!/^\d{0,6}\.?\d{1,6}$/.test(hours.trim())) {
    throw new AppError(
      "bad_request",
      `"${printable(hours)}" is not a number of hours. Give one such as 12 or 0.5.`,
    );
  }
  const before = Date.now() - Number(hours) * HOUR_MS;
  const store = new TodoStore(dataFolder());
  const spare = (await loadAgentSetups()).flatMap((agent) => agent.runningConversations());
  const sessions = await liveSessions();
  const isLive = ({ id, pid, sessionId }: StoredList): boolean =>
    spare.includes(id) || sessions.includes(sessionId ?? "") || (pid !== null && isAlive(pid));
  const leftOver = (): StoredList[] =>
    store.all().filter((list) => list.updatedAt <= before && !isLive(list));

  if (flags.dryRun || dryRunFromEnvironment()) {
    const lists = leftOver();
    const changes = lists.flatMap((list) => previewChanges(list, []));
    const data = { dryRun: true, changes, pruned: lists.map(({ id }) => id) };
    report(flags, data, changes.join("\n") || "No list would be removed.");
    // Naming those would mean waiting for Reminders.
    if (!flags.json) console.error("Old items in the mirror, of sessions with no list here, would go too.");
    return;
  }
  const pruned = await store.locked(() => {
    const ids = leftOver().map(({ id }) => id);
    for (const id of ids) store.remove(id);
    store.requestSweep({ before, spare });
    return ids;
  });
  report(flags, { pruned }, `Removed ${pruned.length} ${pruned.length === 1 ? "list" : "lists"}.`);
}
