import { join } from "node:path";
import { entryFor } from "../../../server/inbox/history/entry.ts";
import { history } from "../../../server/inbox/history/tables.ts";
import { inboxItems } from "../../../server/inbox/tables.ts";
import { type Database, openDatabase } from "../../../server/platform/database.ts";
import { ROOT } from "../../support/sandbox.ts";

export const openDatabaseIn = (home: string) => openDatabase(home, console.warn, join(ROOT, "migrations"));

export function pastItem(id: string, command: string, createdAt: number, more = {}) {
  const action = { type: "command", command };
  return {
    id,
    key: id,
    source: "hook",
    sessionId: null,
    kind: "permission",
    title: `Bash: ${command.slice(0, 20)}`,
    status: "answered",
    path: "direct",
    createdAt,
    endedAt: createdAt + 1000,
    outcome: { answer: { decision: "allow" }, deviceId: "d", deviceName: "iPhone", delivery: "taken" },
    detail: { tool: "Bash", description: null, agent: null, action, fields: [], always: null },
    ...more,
  };
}

/** Stores items as the server does when they end. */
export function fill(db: Database, items) {
  db.transaction(() => {
    for (let at = 0; at < items.length; at += 500) {
      const some = items.slice(at, at + 500);
      db.insert(inboxItems).values(some).run();
      const ended = some.filter(({ status }) => status !== "pending");
      db.insert(history)
        .values(ended.map((item) => entryFor(item, undefined)))
        .run();
    }
  });
}
