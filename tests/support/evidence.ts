import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Sandbox } from "./sandbox.ts";

const SHOWN_LINES = 8;
const LINE_CHARACTERS = 300;

function storedSessions({ dataDir }: Sandbox): string[] {
  const db = new Sqlite(join(dataDir, "pocketdeck.db"), { readonly: true, timeout: 0 });
  try {
    const query =
      "SELECT agent, state, reason, pane ->> 'id' AS pane, process ->> 'pid' AS pid FROM sessions";
    return db
      .prepare(query)
      .all()
      .map((row) => JSON.stringify(row));
  } finally {
    db.close();
  }
}

const serverLog = ({ dataDir }: Sandbox) =>
  readFileSync(join(dataDir, "logs", "server.log"), "utf8")
    .trim()
    .split("\n");

/** What the server last knew, for a failure that happens on another machine and will not come again. */
export function evidenceIn(sandbox: Sandbox): string {
  const parts = Object.entries({ Sessions: storedSessions, Log: serverLog }).map(([name, read]) => {
    try {
      const lines = read(sandbox).slice(-SHOWN_LINES);
      return [`${name}:`, ...lines.map((line) => line.slice(0, LINE_CHARACTERS))].join("\n  ");
    } catch (error) {
      return `${name}: ${error}`;
    }
  });
  return parts.join("\n");
}
