import { and, desc, eq, isNull, lt, lte } from "drizzle-orm";
import { AUDIT_KEPT_MS, AUDIT_KEPT_PER_DEVICE } from "../../../shared/access/limits.ts";
import type { Parsed, ReplyOf } from "../../../shared/routes.ts";
import type { Database } from "../../platform/database.ts";
import { auditEntries as entries } from "./tables.ts";
import { actionOf } from "./wording.ts";

export type NewEntry = Omit<typeof entries.$inferInsert, "id" | "at">;

// Also pruned after this many entries, or a flood could fill the disk before the daily pruning.
const PRUNE_EVERY = 1000;

export class AuditLog {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(entry: NewEntry): number {
    const id = Number(
      this.#db
        .insert(entries)
        .values({ ...entry, at: Date.now() })
        .run().lastInsertRowid,
    );
    if (id % PRUNE_EVERY === 0) this.prune();
    return id;
  }

  revise(id: number, entry: NewEntry): void {
    this.#db.update(entries).set(entry).where(eq(entries.id, id)).run();
  }

  page({ device, before, limit }: Parsed<"GET /api/audit", "query">): ReplyOf<"GET /api/audit"> {
    const wanted = and(
      device ? eq(entries.deviceId, device) : undefined,
      before ? lt(entries.id, before) : undefined,
    );
    const rows = this.#db
      .select()
      .from(entries)
      .where(wanted)
      .orderBy(desc(entries.id))
      .limit(limit + 1)
      .all();
    return {
      entries: rows.slice(0, limit).map((row) => ({ ...row, action: actionOf(row.route) })),
      more: rows.length > limit,
    };
  }

  prune(): void {
    const db = this.#db;
    db.delete(entries)
      .where(lt(entries.at, Date.now() - AUDIT_KEPT_MS))
      .run();
    for (const { deviceId } of db.selectDistinct({ deviceId: entries.deviceId }).from(entries).all()) {
      const own = deviceId === null ? isNull(entries.deviceId) : eq(entries.deviceId, deviceId);
      const newestFirst = db.select({ id: entries.id }).from(entries).where(own).orderBy(desc(entries.id));
      const tooOld = newestFirst.limit(1).offset(AUDIT_KEPT_PER_DEVICE).get();
      if (tooOld)
        db.delete(entries)
          .where(and(own, lte(entries.id, tooOld.id)))
          .run();
    }
  }
}
