import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Effect } from "../../../shared/inbox/rules/contract.ts";

export const rules = sqliteTable("rules", {
  id: text("id").primaryKey(),
  effect: text("effect").$type<Effect>().notNull(),
  tool: text("tool").notNull(),
  pattern: text("pattern").notNull(),
  project: text("project"),
});
