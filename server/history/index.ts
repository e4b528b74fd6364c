import type { Core } from "../core/core.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Tracking } from "../sessions/index.ts";
import { entryFor } from "./entry.ts";
import { searchHistory, waitingByDay } from "./queries.ts";
import { pruneSome } from "./retention.ts";
import { history } from "./tables.ts";

/** Start-up does not wait for old items to go. */
const FIRST_PRUNE_MS = 5000;
const PRUNE_EVERY_MS = 3_600_000;
const PRUNE_PAUSE_MS = 50;

/** Keeps a searchable line for each item that ends, and deletes items when their time is up. */
export function startHistory(
  { api, db, config, log, onStop }: Core,
  { sessions }: Tracking,
  inbox: Inbox,
): void {
  inbox.on("concluded", (item, ran) => {
    // The history is of requests and gates. The conversation already has each reply and its answer.
    if (item.kind === "reply") return;
    // An answer on its way matters more than its record.
    try {
      const entry = entryFor(item, sessions.find(item.sessionId)?.view, ran);
      db.insert(history).values(entry).onConflictDoUpdate({ target: history.id, set: entry }).run();
    } catch (err) {
      log.error({ err, item: item.id }, "a prompt could not be added to the history");
    }
  });

  let timer = setTimeout(prune, FIRST_PRUNE_MS);
  onStop(() => clearTimeout(timer));
  function prune(): void {
    let more = false;
    try {
      more = pruneSome(db, config.historyDays, Date.now());
    } catch (err) {
      log.error({ err }, "old prompts could not be deleted");
    }
    timer = setTimeout(prune, more ? PRUNE_PAUSE_MS : PRUNE_EVERY_MS);
  }

  api.handle("GET /api/history", async ({ query }) => ({
    ...(await searchHistory(db, query)),
    keptDays: config.historyDays,
  }));
  api.handle("GET /api/history/waiting", ({ query }) => ({ days: waitingByDay(db, query.today) }));
}
