import { and, inArray, lt, lte, max } from "drizzle-orm";
import { MAX_HISTORY_ITEMS } from "../../../shared/inbox/history/limits.ts";
import type { Database } from "../../platform/database.ts";
import { DAY_MS } from "../../transport/daily.ts";
import { inboxItems } from "../tables.ts";
import { history } from "./tables.ts";

/** Deleted in one batch: few enough that no answer waits noticeably behind it. */
const ITEMS_PER_TURN = 100;

/** Deletes some of the items that are past their time, and with them their history. False once none is left. */
export function pruneSome(db: Database, days: number, now: number): boolean {
  const cutoff = now - days * DAY_MS;
  const ended = inArray(inboxItems.status, ["answered", "answered-elsewhere", "gone"]);
  // The first two conditions are there for the index.
  const expired = and(ended, lt(inboxItems.createdAt, cutoff), lt(inboxItems.endedAt, cutoff));
  const newest =
    db
      .select({ at: max(history.position) })
      .from(history)
      .get()?.at ?? 0;
  const crowdedOut = lte(history.position, newest - MAX_HISTORY_ITEMS);
  return [
    db.select({ id: inboxItems.id }).from(inboxItems).where(expired).limit(ITEMS_PER_TURN),
    db.select({ id: history.id }).from(history).where(crowdedOut).limit(ITEMS_PER_TURN),
  ].some((ids) => db.delete(inboxItems).where(inArray(inboxItems.id, ids)).run().changes > 0);
}
