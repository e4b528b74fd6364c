import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type Sqlite from "better-sqlite3";
import { AppError } from "../../shared/errors.ts";
import { errorCode } from "./files.ts";

/** Left by a run that met damage, so that the next start reads the whole database. */
const SUSPECT = "pocketdeck.db-suspect";

/** Drizzle wraps some of SQLite's errors. */
function codeOf(error: unknown): string {
  return String(errorCode(error) ?? errorCode((error as Error | undefined)?.cause));
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

function isFullDisk(error: unknown): boolean {
  return /^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE)|ENOSPC|EDQUOT|EFBIG)$/.test(codeOf(error));
}

/** Reads every page. */
export function isSound(sqlite: Sqlite.Database): boolean {
  return sqlite.pragma("quick_check(1)", { simple: true }) === "ok";
}

export function isSuspect(home: string): boolean {
  return existsSync(join(home, SUSPECT));
}

function markSuspect(home: string): void {
  writeFileSync(join(home, SUSPECT), "");
}

export function clearSuspicion(home: string): void {
  rmSync(join(home, SUSPECT), { force: true });
}

export function checkForDamage(sqlite: Sqlite.Database, home: string): void {
  if (isSound(sqlite)) return;
  markSuspect(home);
  throw new AppError("database_damaged");
}

/** Puts a full disk or a damaged database into words. Undefined for any other failure. */
export function storageFault(error: unknown, home: string): AppError | undefined {
  if (isFullDisk(error)) return new AppError("disk_full");
  if (!isDamage(error)) return undefined;
  markSuspect(home);
  return new AppError("database_damaged");
}

/** Runs a write, and returns undefined on a full disk. For records that the work itself can do without. */
export function ifThereIsRoom<T>(write: () => T): T | undefined {
  try {
    return write();
  } catch (error) {
    if (isFullDisk(error)) return undefined;
    throw error;
  }
}
