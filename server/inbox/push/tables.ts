import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { PushAttempt, PushPreferences, PushSubscription } from "../../../shared/inbox/push/contract.ts";
import { devices } from "../../access/devices/tables.ts";

const deviceId = () =>
  text("device_id")
    .notNull()
    .references(() => devices.id, { onDelete: "cascade" });

export const pushTargets = sqliteTable("push_targets", {
  deviceId: deviceId().primaryKey(),
  subscription: text("subscription", { mode: "json" }).$type<PushSubscription>(),
  /** Where the app that subscribed is installed. Its links must lead there. */
  origin: text("origin"),
  /** Only those that the person has set. */
  preferences: text("preferences", { mode: "json" }).$type<Partial<PushPreferences>>().notNull().default({}),
});

export const pushAttempts = sqliteTable(
  "push_attempts",
  {
    id: integer("id").primaryKey({ autoIncrement: true }),
    deviceId: deviceId(),
    itemId: text("item_id"),
    at: integer("at").notNull(),
    title: text("title").notNull(),
    outcome: text("outcome").$type<PushAttempt["outcome"]>().notNull(),
    explanation: text("explanation").notNull(),
  },
  (table) => [index("push_attempts_device").on(table.deviceId, table.id)],
);
