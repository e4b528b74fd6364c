import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { AppError } from "../../shared/errors.ts";
import { ALWAYS_CHECKED_BYTES, MAX_JOURNAL_BYTES } from "../../shared/platform/limits.ts";
import { backUp, setAside } from "./database-copies.ts";
import { packagePath } from "./package.ts";
import { clearSuspicion, isDamage, isSound, isSuspect } from "./storage-faults.ts";

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

const OVERWRITE_DELETED = "secure_delete = ON";

type Condition = "new" | "current" | "older" | "newer" | "damaged";

/** When the last migration that it has had was written. Null if it has had none. */
function versionOf(sqlite: Sqlite.Database): number | null {
  if (!sqlite.prepare("SELECT 1 FROM sqlite_master WHERE name = '__drizzle_migrations'").get()) return null;
  return sqlite.prepare<[], number>("SELECT max(created_at) FROM __drizzle_migrations").pluck().get() ?? null;
}

/** Read-only, because merely closing a connection that may write folds the journal into the file. */
function examine(home: string, path: string, ownVersion: number): Condition {
  if (!existsSync(path)) return "new";
  const sqlite = new Sqlite(path, { readonly: true });
  try {
    const version = versionOf(sqlite);
    if (version === null) return "new";
    if (version > ownVersion) return "newer";
    const readAll = version < ownVersion || isSuspect(home) || statSync(path).size <= ALWAYS_CHECKED_BYTES;
    if (readAll && !isSound(sqlite)) return "damaged";
    return version < ownVersion ? "older" : "current";
  } catch (error) {
    if (isDamage(error)) return "damaged";
    throw error;
  } finally {
    sqlite.close();
  }
}

export function openDatabase(
  home: string,
  warn: (message: string) => void,
  migrationsFolder = packagePath("migrations"),
): Database {
  const path = join(home, "pocketdeck.db");
  const ownVersion = Math.max(...readMigrationFiles({ migrationsFolder }).map((one) => one.folderMillis));
  const condition = examine(home, path, ownVersion);
  if (condition === "newer") {
    const fix = "Upgrade pocketdeck, or put back a copy from the backups folder beside it.";
    throw new AppError(
      "database_too_new",
      `${path} is from a newer pocketdeck, and was left as it is. ${fix}`,
    );
  }
  if (condition === "damaged") {
    warn(`The database was damaged, and is now ${setAside(path)}. Starting afresh: pair your devices again.`);
  }
  clearSuspicion(home);

  const sqlite = new Sqlite(path);
  sqlite.pragma("journal_mode = WAL");
  sqlite.pragma("synchronous = NORMAL");
  sqlite.pragma(`journal_size_limit = ${MAX_JOURNAL_BYTES}`);
  sqlite.pragma(OVERWRITE_DELETED);
  const database = drizzle(sqlite);
  if (condition === "older") {
    backUp(sqlite, home);
    // The first release left deleted rows readable in the file's free pages.
    sqlite.exec("VACUUM");
  }
  if (condition !== "current") {
    // A migration that rebuilds a table drops the old one, which would take its dependent rows along.
    sqlite.pragma("foreign_keys = OFF");
    migrate(database, { migrationsFolder });
  }
  sqlite.pragma("foreign_keys = ON");
  return database;
}

/** A copy from before a migration, opened as it is. */
export function openBackup(path: string): Database {
  const sqlite = new Sqlite(path, { fileMustExist: true });
  sqlite.pragma(OVERWRITE_DELETED);
  sqlite.pragma("foreign_keys = ON");
  return drizzle(sqlite);
}
