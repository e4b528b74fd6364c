import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { PastPrompt } from "../../../shared/inbox/history/contract.ts";
import { inboxItems } from "../tables.ts";

/** A short row for each item that has ended, so that lists and searches never read the items' diffs. */
export const history = sqliteTable(
  "history",
  {
    position: integer("position").primaryKey(),
    id: text("id")
      .notNull()
      .unique()
      .references(() => inboxItems.id, { onDelete: "cascade" }),
    createdAt: integer("created_at").notNull(),
    waitedMs: integer("waited_ms").notNull(),
    byRule: integer("by_rule", { mode: "boolean" }).notNull(),
    verdict: text("verdict").$type<PastPrompt["verdict"]>().notNull(),
    title: text("title").notNull(),
    answer: text("answer").notNull(),
    note: text("note").notNull(),
    by: text("by"),
    session: text("session"),
    cwd: text("cwd"),
    /** What a search looks through, folded. */
    words: text("words").notNull(),
  },
  (table) => [index("history_waiting").on(table.createdAt, table.waitedMs, table.byRule)],
);
