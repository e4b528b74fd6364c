import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { openDatabase } from "../../server/platform/database.ts";
import { ALWAYS_CHECKED_BYTES, BACKUPS_KEPT } from "../../shared/platform/limits.ts";
import { startDeck, testSandbox } from "../support/deck.ts";
import { ROOT, type Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";

const databaseOf = (sandbox: Sandbox) => join(sandbox.dataDir, "pocketdeck.db");
const digest = (path: string) => createHash("sha256").update(readFileSync(path)).digest("hex");
const setAside = (sandbox: Sandbox) =>
  readdirSync(sandbox.dataDir).filter((name) => /damaged.*\.db$/.test(name));

function query(path: string, sql: string) {
  const sqlite = new Sqlite(path);
  try {
    return sqlite.prepare(sql).pluck().all();
  } finally {
    sqlite.close();
  }
}

/** Opens the data folder as a later version would, whose one more migration is `sql`. */
function upgrade(sandbox: Sandbox, sql: string) {
  const folder = join(sandbox.root, "migrations");
  if (!existsSync(folder)) cpSync(join(ROOT, "migrations"), folder, { recursive: true });
  const journalPath = join(folder, "meta", "_journal.json");
  const journal = JSON.parse(readFileSync(journalPath, "utf8"));
  const tag = `later-${journal.entries.length}`;
  journal.entries.push({ tag, when: journal.entries.at(-1).when + 1 });
  writeFileSync(journalPath, JSON.stringify(journal));
  writeFileSync(join(folder, `${tag}.sql`), sql.replaceAll(";", "--> statement-breakpoint"));
  openDatabase(sandbox.dataDir, expect.unreachable, folder).$client.close();
}

function overwriteTable(path: string, table: string) {
  const [page] = query(path, `SELECT rootpage FROM sqlite_master WHERE name = '${table}'`) as number[];
  writeFileSync(path, readFileSync(path).fill(0xa5, (page - 1) * 4096, page * 4096));
}

test("each migration is backed up first, keeps dependent rows, and changes nothing if it fails", async () => {
  const { sandbox, server, phone } = await startDeck();
  await phone.request("PATCH", "/api/push/preferences", { finished: true });
  await server.stop("SIGKILL");
  const folder = join(sandbox.dataDir, "backups");
  expect(existsSync(folder)).toBe(false);
  const backedUpNames = () =>
    readdirSync(folder).flatMap((name) => query(join(folder, name), "SELECT name FROM devices"));

  upgrade(
    sandbox,
    "CREATE TABLE copy AS SELECT * FROM devices; DELETE FROM devices; INSERT INTO devices SELECT * FROM copy",
  );
  expect(backedUpNames()).toEqual(["full device"]);
  expect(query(databaseOf(sandbox), "SELECT device_id FROM push_targets")).toEqual([phone.id]);

  for (let version = 1; version <= BACKUPS_KEPT; version++)
    upgrade(sandbox, `UPDATE devices SET name = '${version}'`);
  expect(() => upgrade(sandbox, "DELETE FROM devices; NOT SQL")).toThrow();
  expect(backedUpNames()).toEqual(["1", "2", "3"]);
  expect(query(databaseOf(sandbox), "SELECT name FROM devices")).toEqual(["3"]);
});

test("a database from a newer version is refused untouched, and its backup still opens", async () => {
  const { sandbox, server, phone } = await startDeck();
  await server.stop();
  upgrade(sandbox, "DROP TABLE inbox_items");
  const before = digest(databaseOf(sandbox));
  const { code, stderr } = await sandbox.pocketdeck("up", "--port", "0");
  expect([code, digest(databaseOf(sandbox))]).toEqual([1, before]);
  expect(stderr).toMatch(/^pocketdeck: .*pocketdeck\.db is from a newer pocketdeck.*Upgrade.*\n$/);

  const backups = join(sandbox.dataDir, "backups");
  cpSync(join(backups, readdirSync(backups)[0]), databaseOf(sandbox));
  await server.start();
  expect((await phone.get("/api/inbox")).status).toBe(200);
});

test.each([
  ["is no database", (path) => writeFileSync(path, "x".repeat(5000))],
  ["is cut short", (path) => truncateSync(path, 3 * 4096)],
  ["has a bad page", (path) => overwriteTable(path, "push_attempts")],
])("a file that %s is set aside whole and named, and the server starts", async (_, damage) => {
  const { sandbox, server, phone } = await startDeck();
  await server.stop();
  damage(databaseOf(sandbox));
  const before = digest(databaseOf(sandbox));
  await server.start();
  const aside = join(sandbox.dataDir, setAside(sandbox)[0]);
  await expect.poll(server.output).toContain(aside);
  expect(digest(aside)).toBe(before);
  expect((await phone.get("/api/me")).status).toBe(401);
  expect(await (await server.pair()).inbox()).toEqual([]);
});

test.each(["push_targets", "sessions"])(
  "damage to %s in a large file is named when met, and set aside at the next start",
  async (table) => {
    const { sandbox, server, phone } = await startDeck();
    await phone.request("PATCH", "/api/push/preferences", { finished: true });
    await phone.post("/api/sessions", { cwd: sandbox.project, command: ["cat"] });
    await server.stop();
    new Sqlite(databaseOf(sandbox))
      .exec(`CREATE TABLE bulk AS SELECT zeroblob(${ALWAYS_CHECKED_BYTES})`)
      .close();
    overwriteTable(databaseOf(sandbox), table);
    const message = await server.start().then(
      async () => (await phone.get("/api/push")).body.error.message,
      (error) => error.message,
    );
    expect(message).toContain("The database is damaged. Start pocketdeck again");
    await server.stop();
    await server.start();
    expect(setAside(sandbox)).toHaveLength(1);
  },
);

test.each([
  ['{\n  // mine\n  "prot": 1\n}', 'line 3: "prot": no such key'],
  [
    '\uFEFF{\r\n  "port": 0,\r\n  "passkeyMinutes": 1441\r\n}',
    'line 3: "passkeyMinutes": must be at most 1,440',
  ],
  ['{\n  "port": 0\n  "tunnel": "none"\n}', "line 3: not valid JSON"],
  ['{\n  "requirePasskey": true,\n  "requirePasskey": false\n}', 'line 3: "requirePasskey": set twice'],
])("a mistake in config.json is named by key and line: %j", async (text, expected) => {
  const sandbox = await testSandbox();
  sandbox.write(join(sandbox.dataDir, "config.json"), text);
  await expect(startServer(sandbox)).rejects.toThrow(`config.json, ${expected}`);
});
