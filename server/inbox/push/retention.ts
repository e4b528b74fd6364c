import { and, eq, lt, notExists, notLike, or } from "drizzle-orm";
import { farId } from "../../../shared/machines/ids.ts";
import type { Database } from "../../platform/database.ts";
import { DAY_MS } from "../../transport/daily.ts";
import { inboxItems } from "../tables.ts";
import { pushAttempts } from "./tables.ts";

/** An attempt repeats its notification's text, so it goes with its item, or when an item of its age would. */
export function prunePushAttempts(db: Database, days: number, now: number): undefined {
  const item = db
    .select({ id: inboxItems.id })
    .from(inboxItems)
    .where(eq(inboxItems.id, pushAttempts.itemId));
  // Another machine's items are not stored here.
  const orphaned = and(notLike(pushAttempts.itemId, farId("%", "%")), notExists(item));
  db.delete(pushAttempts)
    .where(or(orphaned, lt(pushAttempts.at, now - days * DAY_MS)))
    .run();
}
