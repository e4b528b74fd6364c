import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** No foreign key: what a device did is wanted most after it has been revoked. */
export const auditEntries = sqliteTable(
  "audit_entries",
  {
    id: integer("id").primaryKey({ autoIncrement: true }),
    at: integer("at").notNull(),
    deviceId: text("device_id"),
    deviceName: text("device_name").notNull(),
    route: text("route").notNull(),
    detail: text("detail").notNull(),
    outcome: text("outcome").notNull(),
  },
  (table) => [
    index("audit_entries_device").on(table.deviceId, table.id),
    index("audit_entries_at").on(table.at),
  ],
);
