import { expect, test } from "vitest";
import { AuditLog } from "../../server/access/audit/log.ts";
import { auditEntries } from "../../server/access/audit/tables.ts";
import { openDatabase } from "../../server/platform/database.ts";
import { AUDIT_KEPT_MS, AUDIT_KEPT_PER_DEVICE } from "../../shared/access/limits.ts";
import { startDeck, testSandbox } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { ROOT } from "../support/sandbox.ts";
import { clientFor } from "../support/server.ts";

test("the log tells what a device did and tried, after it is revoked too, and keeps no words of a note", async () => {
  const { sandbox, server, phone } = await startDeck();
  const viewer = await server.pair("view", "거실 iPad");
  const asked = fakeAgent(sandbox).ask("rm -rf \x1b[2Jbuild");
  const item = await phone.item();
  await viewer.answer(item, { decision: "allow" });
  await phone.answer(item, { decision: "deny", message: "The password is hunter2." });
  await asked;
  await clientFor(server.url).post("/api/pair", { code: "WRONG" });
  await phone.request("DELETE", `/api/devices/${viewer.id}`);

  const { entries } = (await phone.get("/api/audit")).body;
  expect(entries.map((one) => [one.deviceName, one.action, one.detail, one.outcome]).reverse()).toEqual([
    ["the desk", "Made a pairing code", "full", "ok"],
    ["full device", "Paired", "full", "ok"],
    ["the desk", "Made a pairing code", "view", "ok"],
    ["거실 iPad", "Paired", "view", "ok"],
    ["거실 iPad", "Answered", "Bash: rm -rf ⟨U+001B⟩[2Jbuild", "role_too_low"],
    ["full device", "Answered", "deny · Bash: rm -rf ⟨U+001B⟩[2Jbuild", "ok"],
    ["full device", "Revoked a device", "거실 iPad", "ok"],
  ]);

  const { stdout } = await sandbox.pocketdeck("audit", "--device", viewer.id.toUpperCase(), "--limit", "1");
  expect(stdout).toMatch(
    /^TIME.*\n\d{4}-.*role_too_low +거실 iPad: Answered \(Bash.*\nFor older ones, add --before 5\.\n$/,
  );
  const older = await sandbox.pocketdeck("audit", "--device", viewer.id, "--before", "5", "--json");
  expect(JSON.parse(older.stdout)).toMatchObject({ entries: [{ action: "Paired" }], more: false });
});

test("a save and a commit are logged by path and subject, without the file's content", async () => {
  const { sandbox, phone } = await startDeck();
  sandbox.write(`${sandbox.home}/.gitconfig`, "[user]\nname = Test\nemail = test@example.com\n");
  await sandbox.run("git", ["init", sandbox.project]);
  const { session } = (await phone.post("/api/sessions", { cwd: sandbox.project, command: ["cat"] })).body;
  const base = `/api/sessions/${session.id}`;
  await phone.request("PUT", `${base}/file?path=.env`, { content: "TOKEN=hunter2" });
  const { files } = (await phone.get(`${base}/changes`)).body;
  await phone.post(`${base}/commit`, { message: "Add settings\n\nWith a body.", files });

  const { entries } = (await phone.get(`/api/audit?device=${phone.id}&limit=2`)).body;
  expect(entries).toMatchObject([
    { action: "Committed", detail: `Add settings · ${session.title}`, outcome: "ok" },
    { action: "Saved a file", detail: `.env · ${session.title}`, outcome: "ok" },
  ]);
});

test("old entries go, and a device that floods the log pushes out only its own", async () => {
  const db = openDatabase((await testSandbox()).home, expect.unreachable, `${ROOT}/migrations`);
  const add = db.$client.prepare(
    "INSERT INTO audit_entries (at, device_id, device_name, route, detail, outcome) VALUES (?, ?, '', '', ?, 'ok')",
  );
  db.transaction(() => {
    add.run(Date.now() - AUDIT_KEPT_MS - 1, "quiet", "expired");
    add.run(Date.now() - AUDIT_KEPT_MS + 600_000, "quiet", "kept");
    for (let count = 0; count <= AUDIT_KEPT_PER_DEVICE; count++) add.run(Date.now(), "loud", `#${count}`);
  });
  new AuditLog(db).prune();
  const left = db.select().from(auditEntries).orderBy(auditEntries.id).all();
  expect(left.slice(0, 2).map(({ detail }) => detail)).toEqual(["kept", "#1"]);
  expect(left).toHaveLength(AUDIT_KEPT_PER_DEVICE + 1);
  db.$client.close();
});
