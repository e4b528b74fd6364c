import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { devices } from "./devices/tables.ts";

export const passkeys = sqliteTable("passkeys", {
  deviceId: text("device_id")
    .primaryKey()
    .references(() => devices.id, { onDelete: "cascade" }),
  credentialId: text("credential_id").notNull(),
  publicKey: text("public_key").notNull(),
  counter: integer("counter").notNull(),
});
