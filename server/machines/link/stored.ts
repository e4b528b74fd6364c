// For commands that also work with the server stopped, and must not migrate or repair the database.
import { join } from "node:path";
import type { Side } from "../../../shared/machines/contract.ts";
import { type Database, openBackup } from "../../platform/database.ts";
import { machines } from "./tables.ts";

function withDatabase<T>(home: string, use: (db: Database) => T): T {
  const db = openBackup(join(home, "pocketdeck.db"));
  try {
    return use(db);
  } finally {
    db.$client.close();
  }
}

/** None if the database is missing, damaged or from before there were links. */
export function storedLinkNames(home: string, side?: Side): string[] {
  try {
    const rows = withDatabase(home, (db) => db.select().from(machines).all());
    return rows.filter((row) => !side || row.side === side).map(({ name }) => name);
  } catch {
    return [];
  }
}

export function deleteStoredLinks(home: string): void {
  withDatabase(home, (db) => db.delete(machines).run());
}
