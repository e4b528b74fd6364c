import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { AnswerPath, Item, ItemStatus, Outcome } from "../../shared/inbox/contract.ts";

export const inboxItems = sqliteTable(
  "inbox_items",
  {
    id: text("id").primaryKey(),
    /** The feature that carries answers back. */
    source: text("source").notNull(),
    /** The source's own name for the thing that waits. */
    key: text("key").notNull().unique(),
    sessionId: text("session_id"),
    kind: text("kind").$type<Item["kind"]>().notNull(),
    title: text("title").notNull(),
    status: text("status").$type<ItemStatus>().notNull(),
    path: text("path").$type<AnswerPath>().notNull(),
    createdAt: integer("created_at").notNull(),
    endedAt: integer("ended_at"),
    outcome: text("outcome", { mode: "json" }).$type<Outcome>(),
    detail: text("detail", { mode: "json" }).$type<Item["detail"]>().notNull(),
    /** What the source needs to carry on after a restart. */
    memo: text("memo", { mode: "json" }),
  },
  (table) => [index("inbox_items_status").on(table.status, table.createdAt)],
);

/** By conversation, since a session can turn to another, and one that is resumed gets a new session. */
export const toldTurns = sqliteTable("told_turns", {
  conversationId: text("conversation_id").primaryKey(),
  toldAt: integer("told_at").notNull(),
});
