import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { DAY_MS } from "../../../server/transport/daily.ts";
import { FIXTURES } from "../../data/fixture.ts";
import { testSandbox } from "../../support/deck.ts";
import { startServer } from "../../support/server.ts";
import { fill, pastItem } from "./fill.ts";

const SECRETS = ["ghp_oldtoken", "DB_PASSWORD=hunter2", "sk-in-a-prompt", "deleted-by-the-last-release"];

function secretsIn(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap(({ parentPath, name }) => {
      const bytes = readFileSync(join(parentPath, name));
      return SECRETS.filter((secret) => bytes.includes(secret)).map((secret) => `${secret} in ${name}`);
    });
}

test("what is pruned leaves the audit log, the push attempts, the file's free pages and the backups", async () => {
  const sandbox = await testSandbox();
  mkdirSync(sandbox.dataDir);
  const released = unzipSync(readFileSync(join(FIXTURES, "0.1.0.zip")));
  const [, bytes] = Object.entries(released).find(([name]) => name.endsWith("pocketdeck.db"));
  const path = join(sandbox.dataDir, "pocketdeck.db");
  writeFileSync(path, bytes);
  const sqlite = new Sqlite(path);
  const [old, recent] = [Date.now() - 100 * DAY_MS, Date.now() - DAY_MS];
  const command = "Bash: GITHUB_TOKEN=ghp_oldtoken gh release create v1";
  fill(drizzle(sqlite), [
    pastItem("token", command, old, { title: command }),
    pastItem("edit", "DB_PASSWORD=hunter2\n".repeat(2000), old, { title: "Edit: .env" }),
    pastItem("earlier", "deleted-by-the-last-release\n".repeat(20_000), old),
    pastItem("recent", "ls · wc", recent, { title: "Bash: ls · wc" }),
  ]);
  sqlite.exec("DELETE FROM inbox_items WHERE id = 'earlier'; DELETE FROM audit_entries");
  const audit = sqlite.prepare(
    "INSERT INTO audit_entries (at, device_name, route, detail, outcome) VALUES (?, 'iPhone', ?, ?, 'ok')",
  );
  audit.run(old, "POST /api/inbox/:id/answer", `allow · ${command}`);
  audit.run(recent, "POST /api/inbox/:id/answer", command);
  audit.run(old, "POST /api/sessions/:id/prompt", "use sk-in-a-prompt");
  audit.run(old, "PUT /api/sessions/:id/file", "a.txt · use sk-in-a-prompt");
  audit.run(recent, "POST /api/inbox/:id/answer", "deny · Bash: ls · wc");
  const attempt = sqlite.prepare(
    "INSERT INTO push_attempts (device_id, item_id, at, title, outcome, explanation) SELECT device_id, ?, ?, ?, 'sent', '' FROM push_targets",
  );
  expect(attempt.run("token", recent, command).changes).toBeGreaterThan(0);
  attempt.run(null, old, "use sk-in-a-prompt: failed");
  sqlite.close();
  expect(secretsIn(sandbox.dataDir)).toHaveLength(SECRETS.length);

  const phone = await (await startServer(sandbox)).pair();
  expect(readdirSync(join(sandbox.dataDir, "backups"))).toHaveLength(1);
  await expect.poll(() => secretsIn(sandbox.dataDir), { interval: 500 }).toEqual([]);
  const { entries } = (await phone.get("/api/audit")).body;
  expect(entries.slice(-5).map(({ detail }) => detail)).toEqual([
    "deny · Bash: ls · wc",
    "a.txt · (deleted)",
    "(deleted)",
    "(deleted)",
    "allow · (deleted)",
  ]);
});
