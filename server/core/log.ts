import { join } from "node:path";
import { destination, type Logger, pino } from "pino";

export type Log = Logger;

export function openLog(home: string): Log {
  const file = destination({ dest: join(home, "logs", "server.log"), mkdir: true, sync: true, mode: 0o600 });
  // A full disk must not take the server down through its log.
  file.on("error", () => {});
  return pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime }, file);
}
