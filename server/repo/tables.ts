import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The worktrees that sessions were started in from here. No other is ever offered for removal. */
export const worktrees = sqliteTable("worktrees", {
  id: text().primaryKey(),
  path: text().notNull().unique(),
  branch: text().notNull(),
  /** The last session that ended in it, or left it. */
  offeredAfter: text(),
});
