import { and, eq, lt } from "drizzle-orm";
import { ENDED_KEPT_MS } from "../../shared/sessions/limits.ts";
import type { Database } from "../platform/database.ts";
import { sessions } from "./tables.ts";

export function forgetOldSessions(db: Database, now: number): undefined {
  db.delete(sessions)
    .where(and(eq(sessions.listed, false), lt(sessions.since, now - ENDED_KEPT_MS)))
    .run();
}
