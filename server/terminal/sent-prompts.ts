import { and, eq, lt } from "drizzle-orm";
import { PROMPT_REMEMBERED_MS } from "../../shared/terminal/limits.ts";
import type { PromptProgress } from "../agents/agent.ts";
import type { Database } from "../platform/database.ts";
import { sentPrompts } from "./tables.ts";

export function forgetOldPrompts(db: Database): void {
  db.delete(sentPrompts)
    .where(lt(sentPrompts.at, Date.now() - PROMPT_REMEMBERED_MS))
    .run();
}

export function progressOf(db: Database, sessionId: string, id: string): PromptProgress {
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
