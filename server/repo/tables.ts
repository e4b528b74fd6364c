import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The worktrees that sessions were started in from here. No other is ever offered for removal. */
export const worktrees = sqliteTable("worktrees", {
  id: text().primaryKey(),
  path: text().notNull().unique(),
  branch: text().notNull(),
  /** The session whose end left it clean and unused. Null while there is no offer. */
  offeredAfter: text(),
});
