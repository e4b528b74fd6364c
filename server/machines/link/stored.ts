// For `uninstall`, which also works with the server stopped, and must not migrate or repair the database.
import { join } from "node:path";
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
export function storedLinkNames(home: string): string[] {
  try {
    return withDatabase(home, (db) => db.select().from(machines).all()).map(({ name }) => name);
  } catch {
    return [];
  }
}

export function deleteStoredLinks(home: string): void {
  withDatabase(home, (db) => db.delete(machines).run());
}
