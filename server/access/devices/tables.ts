import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { ROLES } from "../../../shared/platform/roles.ts";

export const devices = sqliteTable("devices", {
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  role: text("role", { enum: ROLES }).notNull(),
  createdAt: integer("created_at").notNull(),
  lastSeenAt: integer("last_seen_at").notNull(),
});

/** Devices whose cookie is limited to a private path. A token that they had before may have leaked, and is void. */
export const scopedDevices = sqliteTable("scoped_devices", {
  deviceId: text("device_id")
    .primaryKey()
    .references(() => devices.id, { onDelete: "cascade" }),
  since: integer("since").notNull(),
});
