import type { SessionParts } from "../../sessions/index.ts";
import type { Core } from "../../transport/core.ts";
import type { Inbox } from "../inbox.ts";
import { entryFor } from "./entry.ts";
import { searchHistory, waitingByDay } from "./queries.ts";
import { history } from "./tables.ts";

/** Keeps a searchable line for each item that ends. */
export function startHistory({ api, db, config, log }: Core, { sessions }: SessionParts, inbox: Inbox): void {
  inbox.on("concluded", (item, ran) => {
    // The history is of requests and gates. The conversation already has each reply and its answer.
    if (item.kind === "reply") return;
    // A failure to write the history must not stop an answer from being delivered.
    try {
      const entry = entryFor(item, sessions.find(item.sessionId)?.view, ran);
      db.insert(history).values(entry).onConflictDoUpdate({ target: history.id, set: entry }).run();
    } catch (err) {
      log.error({ err, item: item.id }, "a request could not be added to the history");
    }
  });

  api.handle("GET /api/history", async ({ query }) => ({
    ...(await searchHistory(db, query)),
    keptDays: config.historyDays,
  }));
  api.handle("GET /api/history/waiting", ({ query }) => ({ days: waitingByDay(db, query.today) }));
}
