import { existsSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { destination, type Logger, pino } from "pino";
import { MAX_LOG_BYTES, OLD_LOGS_KEPT } from "../../shared/host/limits.ts";

export type Log = Logger;

/** Moves a full log to `.1`, and the older ones up. Says whether a new one has to be begun. */
function rotate(path: string): boolean {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) return true;
  if (size < MAX_LOG_BYTES) return false;
  for (let age = OLD_LOGS_KEPT; age > 0; age--) {
    const newer = age > 1 ? `${path}.${age - 1}` : path;
    if (existsSync(newer)) renameSync(newer, `${path}.${age}`);
  }
  return true;
}

export function openLog(home: string): Log {
  const path = join(home, "logs", "server.log");
  const file = destination({ dest: path, mkdir: true, sync: true, mode: 0o600 });
  // A full disk must not take the server down through its log.
  file.on("error", () => {});
  const write = (line: string): void => {
    try {
      if (rotate(path)) file.reopen();
    } catch {
      // If rotating fails, go on writing to the open file.
    }
    file.write(line);
  };
  return pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime }, { write });
}
