import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const interruptedSessions = sqliteTable("interrupted_sessions", {
  conversationId: text("conversation_id").primaryKey(),
  title: text("title").notNull(),
  cwd: text("cwd").notNull(),
  noticedAt: integer("noticed_at").notNull(),
});
