import { join } from "node:path";
import Sqlite from "better-sqlite3";

export const FIXTURES = join(import.meta.dirname, "fixtures");

/** What a fixture's own version made of its data folder. It is stored beside that, as `facts.json`. */
export interface Facts {
  madeAt: number;
  cookie: string;
  rows: Record<string, number>;
  /** By path. */
  replies: Record<string, unknown>;
}

export function countRows(dataDir: string): Facts["rows"] {
  const sqlite = new Sqlite(join(dataDir, "pocketdeck.db"));
  const names = sqlite
    .prepare("SELECT name FROM sqlite_master WHERE type = 'table'")
    .pluck()
    .all() as string[];
  const counts = names
    .filter((name) => !/^(__drizzle|sqlite_)/.test(name))
    .map((name) => [name, sqlite.prepare(`SELECT count(*) FROM "${name}"`).pluck().get()]);
  sqlite.close();
  return Object.fromEntries(counts);
}
