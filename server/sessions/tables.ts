import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { SessionState } from "../../shared/sessions/contract.ts";
import type { PaneRef } from "../tmux/panes.ts";

export const sessions = sqliteTable(
  "sessions",
  {
    id: text("id").primaryKey(),
    title: text("title").notNull(),
    /** The title that a person gave it. */
    name: text("name"),
    state: text("state").$type<SessionState>().notNull(),
    reason: text("reason").notNull(),
    since: integer("since").notNull(),
    cwd: text("cwd").notNull(),
    createdAt: integer("created_at").notNull(),
    pane: text("pane", { mode: "json" }).$type<PaneRef>(),
    /** Null while no agent is known to run there. */
    agent: text("agent"),
    /** The agent's process, once there is one. */
    process: text("process", { mode: "json" }).$type<{
      pid: number;
      startedAt: number;
      startMark?: string;
      tty: string | null;
    }>(),
    conversationId: text("conversation_id"),
    transcriptPath: text("transcript_path"),
    listed: integer("listed", { mode: "boolean" }).notNull(),
  },
  (table) => [index("sessions_listed").on(table.listed), index("sessions_created").on(table.createdAt)],
);

export type SessionRow = typeof sessions.$inferSelect;
