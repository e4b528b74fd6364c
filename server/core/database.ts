import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { packagePath } from "./package.ts";

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

export function openDatabase(home: string): Database {
  const sqlite = new Sqlite(join(home, "pocketdeck.db"));
  sqlite.pragma("journal_mode = WAL");
  sqlite.pragma("synchronous = NORMAL");
  sqlite.pragma("foreign_keys = ON");
  const database = drizzle(sqlite);
  migrate(database, { migrationsFolder: packagePath("migrations") });
  return database;
}
