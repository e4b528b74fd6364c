import { eq, lt } from "drizzle-orm";
import { ENDED_KEPT_MS } from "../../shared/sessions/limits.ts";
import type { Database } from "../platform/database.ts";
import { toldTurns } from "./tables.ts";

/** When a person was last told of a turn's end in each conversation, so that none is told twice. */
export class ToldTurns {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** 0 for never. */
  lastAt(conversationId: string | null): number {
    const isThis = eq(toldTurns.conversationId, conversationId ?? "");
    return this.#db.select().from(toldTurns).where(isThis).get()?.toldAt ?? 0;
  }

  note(conversationId: string | null): void {
    if (!conversationId) return;
    const toldAt = Date.now();
    this.#db
      .insert(toldTurns)
      .values({ conversationId, toldAt })
      .onConflictDoUpdate({ target: toldTurns.conversationId, set: { toldAt } })
      .run();
  }

  forgetOld(): void {
    this.#db
      .delete(toldTurns)
      .where(lt(toldTurns.toldAt, Date.now() - ENDED_KEPT_MS))
      .run();
  }
}
