import { and, eq, isNotNull, lt, notExists, or } from "drizzle-orm";
import { DAY_MS } from "../core/daily.ts";
import type { Database } from "../core/database.ts";
import { inboxItems } from "../inbox/tables.ts";
import { pushAttempts } from "./tables.ts";

/** An attempt repeats its notification's text, so it goes with its item, or when an item of its age would. */
export function prunePushAttempts(db: Database, days: number, now: number): undefined {
  const item = db
    .select({ id: inboxItems.id })
    .from(inboxItems)
    .where(eq(inboxItems.id, pushAttempts.itemId));
  const orphaned = and(isNotNull(pushAttempts.itemId), notExists(item));
  db.delete(pushAttempts)
    .where(or(orphaned, lt(pushAttempts.at, now - days * DAY_MS)))
    .run();
}
