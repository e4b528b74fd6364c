import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type Sqlite from "better-sqlite3";
import { BACKUPS_KEPT } from "../../shared/platform/limits.ts";

/** Sorts by time, and has no colon, which the Finder shows as a slash. */
function timestamp(): string {
  return new Date().toISOString().replace(/[:.]/g, "-");
}

/** A copy gets its name only once it is whole. */
export function backUp(sqlite: Sqlite.Database, home: string): void {
  const folder = join(home, "backups");
  const partial = join(folder, "partial");
  mkdirSync(folder, { recursive: true });
  rmSync(partial, { force: true });
  try {
    sqlite.prepare("VACUUM INTO ?").run(partial);
    renameSync(partial, join(folder, `pocketdeck-${timestamp()}.db`));
  } finally {
    rmSync(partial, { force: true });
  }
  for (const path of listBackups(home).slice(0, -BACKUPS_KEPT)) rmSync(path);
}

/** Their paths, oldest first. */
export function listBackups(home: string): string[] {
  const folder = join(home, "backups");
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => /^pocketdeck-[\dTZ-]+\.db$/.test(name)).map((name) => join(folder, name));
}

/** Renames a database with its journal, and returns its new path. */
export function setAside(path: string): string {
  const aside = path.replace(/\.db$/, `-damaged-${timestamp()}.db`);
  for (const suffix of ["-wal", "-shm", ""]) {
    if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  }
  return aside;
}
