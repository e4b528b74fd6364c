import { and, eq, lt } from "drizzle-orm";
import { PROMPT_REMEMBERED_MS } from "../../shared/terminal/limits.ts";
import type { Database } from "../platform/database.ts";
import { sentPrompts } from "./tables.ts";

type Stage = (typeof sentPrompts.$inferSelect)["stage"];

export function forgetOldPrompts(db: Database): void {
  db.delete(sentPrompts)
    .where(lt(sentPrompts.at, Date.now() - PROMPT_REMEMBERED_MS))
    .run();
}

/** How far one prompt has got, kept across restarts. */
export interface Progress {
  /** Where an earlier attempt ended. */
  earlier: { stage: Stage; at: number } | undefined;
  /** The time of the first stage is kept, since a sign of any attempt counts. */
  reach(stage: Stage): void;
  forget(): void;
}

export function progressOf(db: Database, sessionId: string, id: string): Progress {
  const row = and(eq(sentPrompts.sessionId, sessionId), eq(sentPrompts.id, id));
  const target = [sentPrompts.sessionId, sentPrompts.id];
  return {
    earlier: db.select().from(sentPrompts).where(row).get(),
    reach: (stage) =>
      db
        .insert(sentPrompts)
        .values({ sessionId, id, stage, at: Date.now() })
        .onConflictDoUpdate({ target, set: { stage } })
        .run(),
    forget: () => db.delete(sentPrompts).where(row).run(),
  };
}
