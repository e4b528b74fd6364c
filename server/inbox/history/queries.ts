import { setImmediate as nextTurn } from "node:timers/promises";
import { and, between, count, desc, eq, getTableColumns, isNotNull, max, min, sql } from "drizzle-orm";
import type { ItemOf } from "../../../shared/inbox/contract.ts";
import type { PastPrompt, WaitingDay } from "../../../shared/inbox/history/contract.ts";
import { CHART_DAYS, HISTORY_PAGE } from "../../../shared/inbox/history/limits.ts";
import { folded } from "../../../shared/platform/folded.ts";
import type { Database } from "../../platform/database.ts";
import { DAY_MS } from "../../transport/daily.ts";
import { inboxItems } from "../tables.ts";
import { history } from "./tables.ts";

/** A search takes this many rows at a time, so that an answer never waits long behind it. */
const ROWS_PER_TURN = 2000;

const { words: _words, ...LISTED } = getTableColumns(history);

/** A page of the past requests that hold every word of `search`. */
export async function searchHistory(
  db: Database,
  { search, before = Number.POSITIVE_INFINITY }: { search: string; before?: number },
): Promise<{ prompts: PastPrompt[]; next: number | null }> {
  const words = folded(search).split(/\s+/).filter(Boolean);
  const holdsAll = words.map((word) => sql`instr(${history.words}, ${word})`);
  const edge = (pick: typeof min): number =>
    Number(
      db
        .select({ at: pick(history.position) })
        .from(history)
        .get()?.at,
    );
  const first = edge(min);
  const rows: (PastPrompt & { position: number })[] = [];
  for (
    let top = Math.min(before - 1, edge(max));
    top >= first && rows.length <= HISTORY_PAGE;
    top -= ROWS_PER_TURN
  ) {
    const condition = and(between(history.position, top - ROWS_PER_TURN + 1, top), ...holdsAll);
    rows.push(
      ...db
        .select(LISTED)
        .from(history)
        .where(condition)
        .orderBy(desc(history.position))
        .limit(HISTORY_PAGE + 1)
        .all(),
    );
    await nextTurn();
  }
  const prompts = rows.slice(0, HISTORY_PAGE).map(({ position: _position, ...request }) => request);
  return { prompts, next: (rows[HISTORY_PAGE] && rows[HISTORY_PAGE - 1]?.position) ?? null };
}

/** A wait counts for the day on which it began. */
export function waitingByDay(db: Database, today: number): WaitingDay[] {
  return Array.from({ length: CHART_DAYS }, (_, day) => {
    const start = today - (CHART_DAYS - 1 - day) * DAY_MS;
    const totals = db
      .select({
        waitedMs: sql<number>`total(${history.waitedMs})`,
        byRule: sql<number>`total(${history.byRule})`,
        prompts: count(),
      })
      .from(history)
      .where(between(history.createdAt, start, start + DAY_MS - 1))
      .get();
    return { start, waitedMs: 0, byRule: 0, prompts: 0, ...totals };
  });
}

/** The newest permissions, read one at a time since each may hold a large diff. */
export function* pastPermissions(
  db: Database,
  limit: number,
): Generator<ItemOf<"permission"> & Pick<PastPrompt, "verdict" | "byRule"> & { cwd: string }> {
  const newest = db
    .select({ id: history.id, cwd: history.cwd, verdict: history.verdict, byRule: history.byRule })
    .from(history)
    .innerJoin(inboxItems, eq(inboxItems.id, history.id))
    .where(and(eq(inboxItems.kind, "permission"), isNotNull(history.cwd)))
    .orderBy(desc(history.position))
    .limit(limit)
    .all();
  for (const { id, cwd, ...ending } of newest) {
    const item = db.select().from(inboxItems).where(eq(inboxItems.id, id)).get();
    if (item && cwd) yield { ...(item as ItemOf<"permission">), ...ending, cwd };
  }
}
