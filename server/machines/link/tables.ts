import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Side } from "../../../shared/machines/contract.ts";

/** The other end of each link: either one home, or any number of machines. */
export const machines = sqliteTable("machines", {
  id: text("id").primaryKey(),
  name: text("name").notNull().unique(),
  side: text("side").$type<Side>().notNull(),
  /** Null if the other end runs ssh. */
  host: text("host"),
  /** Known only to the two ends, so that one machine cannot connect as another. */
  token: text("token").notNull().unique(),
  createdAt: integer("created_at").notNull(),
});

export type MachineRow = typeof machines.$inferSelect;
