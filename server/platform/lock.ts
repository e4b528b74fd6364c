import Sqlite from "better-sqlite3";
import { errorCode } from "./files.ts";

/**
 * Takes an exclusive lock and returns its release, or undefined if it is held. It is SQLite's
 * file lock, which the kernel frees when the process dies: there is never a stale one.
 */
export function tryLock(path: string): (() => void) | undefined {
  const file = new Sqlite(path, { timeout: 0 });
  try {
    file.pragma("journal_mode = MEMORY");
    file.exec("BEGIN EXCLUSIVE");
    return () => void file.close();
  } catch (error) {
    file.close();
    if (errorCode(error) === "SQLITE_BUSY") return undefined;
    throw error;
  }
}
