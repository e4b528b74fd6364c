import { and, eq, like, lt, notInArray, notLike, or, type SQL, sql } from "drizzle-orm";
import { ENDED_KEPT_MS } from "../../../shared/sessions/limits.ts";
import { auditEntries } from "../../access/audit/tables.ts";
import type { Database } from "../../platform/database.ts";
import { DAY_MS } from "../../transport/daily.ts";
import { inboxItems } from "../tables.ts";

const DELETED = "(deleted)";
const { at, detail, route } = auditEntries;

// An entry's detail is "what was done · to what", or only the latter.
const separatorAt = sql`instr(${detail}, ' · ')`;
const deed = sql`substr(${detail}, 1, ${separatorAt} - 1)`;
const subject = sql`iif(${separatorAt}, substr(${detail}, ${separatorAt} + 3), ${detail})`;

function dropSubject(db: Database, which: SQL | undefined, keepsDeed: SQL): void {
  db.update(auditEntries)
    .set({ detail: sql`iif(${separatorAt} AND ${keepsDeed}, ${deed} || ' · ', '') || ${DELETED}` })
    .where(and(which, notLike(detail, `%${DELETED}`)))
    .run();
}

/**
 * The audit log outlives items and sessions, whose titles quote a command or a prompt. An entry
 * keeps who did what and when, and loses the title once that is pruned.
 */
export function pruneAuditedTitles(db: Database, days: number, now: number): undefined {
  const titles = db.select({ title: inboxItems.title }).from(inboxItems);
  const answers = eq(route, "POST /api/inbox/:id/answer");
  const itemIsGone = and(notInArray(subject, titles), notInArray(detail, titles));
  // Another machine's item was never stored here, so its title goes by the entry's age.
  const isOwnOrOld = or(notLike(detail, "% · on %"), lt(at, now - days * DAY_MS));
  dropSubject(db, and(answers, itemIsGone, isOwnOrOld), notLike(deed, "% %"));

  const onOldSession = and(like(route, "% /%/sessions/:id%"), lt(at, now - ENDED_KEPT_MS));
  dropSubject(db, onOldSession, notLike(route, "PATCH %"));
}
