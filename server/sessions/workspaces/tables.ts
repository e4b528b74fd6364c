import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Layout } from "../../../shared/sessions/workspaces/contract.ts";

export const workspaces = sqliteTable("workspaces", {
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  layout: text("layout", { mode: "json" }).$type<Layout>(),
  createdAt: integer("created_at").notNull(),
});

export const groups = sqliteTable("session_groups", {
  id: text("id").primaryKey(),
  workspaceId: text("workspace_id").notNull(),
  name: text("name").notNull(),
  collapsed: integer("collapsed", { mode: "boolean" }).notNull(),
  createdAt: integer("created_at").notNull(),
});

/** A row lasts as long as its session is listed. */
export const placements = sqliteTable("placements", {
  id: text("session_id").primaryKey(),
  workspaceId: text("workspace_id").notNull(),
  groupId: text("group_id"),
});
