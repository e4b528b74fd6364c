import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** How far each prompt got, so that a retry goes on from there, also after a restart. */
export const sentPrompts = sqliteTable(
  "sent_prompts",
  {
    sessionId: text("session_id").notNull(),
    id: text("id").notNull(),
    stage: text("stage", { enum: ["typing", "pasted", "unconfirmed", "sent"] }).notNull(),
    at: integer("at").notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.id] })],
);

export const snippets = sqliteTable("snippets", {
  id: text("id").primaryKey(),
  text: text("text").notNull().unique(),
});
