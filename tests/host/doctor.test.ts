import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Check } from "../../shared/host/contract.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../support/browser.ts";
import { MANUAL, startClaude } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { startPushService } from "../support/push-service.ts";
import { CLI, type Sandbox } from "../support/sandbox.ts";
import { clientFor, startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { installTunnels } from "../transport/tunnel/edge.ts";
import { installManager } from "./manager.ts";

function standIn(sandbox: Sandbox, program: string, script: string) {
  rmSync(join(sandbox.bin, program), { force: true });
  sandbox.write(join(sandbox.bin, program), `#!/bin/sh\n${script}\n`, 0o755);
}

/** The checks by id. Whatever they find, each problem has a fix and the exit status agrees. */
async function doctor(sandbox: Sandbox, ...flags: string[]) {
  const { code, stdout } = await sandbox.pocketdeck("doctor", "--json", ...flags);
  const { ok, checks }: { ok: boolean; checks: Check[] } = JSON.parse(stdout);
  const failures = checks.filter(({ status }) => status === "failed").map(({ id }) => id);
  expect([code, ok]).toEqual(failures.length ? [1, false] : [0, true]);
  expect(checks.filter(({ status, fix }) => /failed|warning/.test(status) && !fix)).toEqual([]);
  for (const secret of [sandbox.root, "Mina", "https://"]) expect(stdout).not.toContain(secret);
  return { failures, checks, of: Object.fromEntries(checks.map((check) => [check.id, check])) };
}

test("a healthy installation passes, and each broken link is named", async () => {
  const sandbox = await testSandbox();
  standIn(sandbox, "gh", "exit 0");
  const edge = await installTunnels(sandbox);
  const manager = await installManager(sandbox);
  const pushes = (await startPushService(sandbox)).subscribe();
  manager.signIn();
  for (const folder of ["Documents", "Desktop"]) manager.answerPrivacyDialog(folder, "allow");
  await sandbox.pocketdeck("hooks", "install");
  await sandbox.pocketdeck("tunnel", "setup", "--hostname", edge.host);
  await sandbox.pocketdeck("service", "install");
  const { code } = JSON.parse((await sandbox.pocketdeck("pair", "--json")).stdout);
  const { headers } = await clientFor(manager.url).post("/api/pair", { code, name: "Mina's iPhone" });
  const phone = clientFor(manager.url, headers.getSetCookie()[0].split(";")[0]);
  await phone.post("/api/push/subscription", pushes.subscription);
  await until(async () => (await phone.get("/api/tunnel")).body.state === "up");

  const healthy = await doctor(sandbox, "--push");
  expect(healthy.checks.map(({ id, status }) => `${id} ${status}`).join(", ")).toBe(
    "node ok, tmux ok, claude ok, settings ok, database ok, sign-in ok, hooks ok, socket ok, hooks-fire ok, address ok, " +
      "push ok, reminders note, git ok, gh ok, service ok, folders ok",
  );
  expect(pushes.received).toHaveLength(1);
  expect(await phone.sessions()).toEqual([]);
  expect((await phone.get("/api/doctor/echo")).status).toBe(401);

  edge.set("no-websockets");
  pushes.failures.push(403);
  standIn(sandbox, "gh", "exit 4");
  standIn(sandbox, "git", "echo 'git version 2.30.1 (Apple Git-130)'");
  rmSync(join(sandbox.dataDir, "pocketdeck-hook.sh"));
  const broken = await doctor(sandbox, "--push");
  expect(broken.failures).toEqual(["hooks-fire", "address", "push"]);
  expect(broken.of.address.summary).toContain("WebSocket");
  expect(broken.of.git.summary).toContain("git 2.30.1 is older than 2.36");
  expect(broken.of.gh.fix).toContain("gh auth login");
  expect((await sandbox.pocketdeck("doctor")).stdout).toContain(
    "Mina's iPhone: The push service answered 403",
  );

  edge.set("slow");
  expect((await doctor(sandbox)).of.address.summary).toContain("HTTP 530");
  await sandbox.pocketdeck("lock");
  expect((await doctor(sandbox)).of.address.fix).toContain("pocketdeck unlock");
});

test("the push service is tried now, without ringing the phone", async () => {
  const sandbox = await testSandbox();
  standIn(sandbox, "gh", "exit 0");
  const service = await startPushService(sandbox);
  const pushes = service.subscribe();
  const phone = await (await startServer(sandbox)).pair();
  await phone.post("/api/push/subscription", pushes.subscription);
  await phone.post("/api/push/test");
  expect((await doctor(sandbox)).of.push.status).toBe("ok");
  service.stop();
  expect((await doctor(sandbox)).of.push.summary).toContain("cannot be reached");
  expect(pushes.received).toHaveLength(1);
});

test("a session whose hooks do not fire is found, though they are installed", async () => {
  const sandbox = await testSandbox();
  standIn(sandbox, "gh", "exit 0");
  await sandbox.pocketdeck("hooks", "install");
  const phone = await (await startServer(sandbox)).pair();
  let finish = () => {};
  const held = new Promise<void>((resolve) => {
    finish = resolve;
  });
  sandbox.model.script("Think", () => held.then(() => ({ text: "Done" })));
  const work = async (args: string[]) => {
    const pane = await startClaude(sandbox, { args });
    await pane.prompt("Think");
    await phone.session({ pane: pane.id, state: "working" });
  };

  await work(MANUAL);
  await expect
    .poll(async () => (await doctor(sandbox)).of["hooks-fire"].summary)
    .toContain("a session's last one");
  await work([...MANUAL, "--settings", '{"disableAllHooks": true}']);
  finish();
  expect((await doctor(sandbox)).of["hooks-fire"]).toMatchObject({
    status: "failed",
    summary: "Sessions that have worked without sending a hook: 1.",
  });
});

test("with no server it checks the rest, and a newer Claude Code is only noted", async () => {
  const sandbox = await testSandbox();
  standIn(sandbox, "gh", "exit 0");
  standIn(sandbox, "claude", "echo '9.0.0 (Claude Code)'");
  const fresh = await doctor(sandbox);
  expect(fresh.failures).toEqual(["hooks", "socket"]);
  expect(fresh.of.claude).toMatchObject({
    status: "note",
    summary: expect.stringContaining("9.0.0 is newer"),
  });

  const { stdout } = await sandbox.run("node", ["--no-addons", CLI, "doctor"]);
  expect(stdout).toMatch(/FAIL +Node +The native module better-sqlite3 does not load[\s\S]+npm rebuild/);

  standIn(sandbox, "claude", "echo '1.0.0 (Claude Code)'");
  sandbox.write(join(sandbox.dataDir, "config.json"), '{"Mina": 1}');
  sandbox.write(join(sandbox.dataDir, "pocketdeck.db"), "not a database".repeat(100));
  sandbox.write(join(sandbox.claudeDir, "settings.json"), "{oops");
  const broken = await doctor(sandbox);
  expect(broken.failures).toEqual(["claude", "settings", "database", "hooks", "socket"]);
  expect(broken.of.database.summary).toBe("It is damaged.");
});

test("`up` says when a Claude Code upgrade brings hook events, and edits nothing", async () => {
  const sandbox = await testSandbox();
  standIn(sandbox, "claude", "echo '2.1.118 (Claude Code)'");
  await sandbox.pocketdeck("hooks", "install");
  const settings = () => readFileSync(join(sandbox.claudeDir, "settings.json"), "utf8");
  const before = settings();
  standIn(sandbox, "claude", "echo '2.1.345 (Claude Code)'");
  const server = await startServer(sandbox);
  await expect.poll(server.output).toContain("not used yet (Interrupt). Run `pocketdeck hooks install`");
  expect(settings()).toBe(before);
});

test("the app shows the same checks, and copies a report with nothing private in it", async () => {
  const sandbox = await testSandbox();
  standIn(sandbox, "gh", "exit 4");
  const [server, browser] = await Promise.all([startServer(sandbox), startBrowser()]);
  const page = await browser.paired(server);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(`${server.url}/settings`);
  await page.getByRole("link", { name: "Doctor" }).scrollIntoViewIfNeeded();
  await checkScreen(page, "doctor-link");
  await page.getByRole("link", { name: "Doctor" }).tap();
  await sees(page, "2 checks have failed.");
  await sees(page, sandbox.claudeDir);
  await button(page, "Copy for a bug report").tap();
  await sees(page, "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(JSON.parse(copied).checks).toEqual((await doctor(sandbox)).checks);
  for (const [name, { viewport }] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    await page.getByRole("heading", { name: "Doctor" }).scrollIntoViewIfNeeded();
    await checkScreen(page, `doctor-${name}`);
  }

  await sandbox.pocketdeck("hooks", "install");
  await button(page, "Check again").click();
  await sees(page.locator('.notice[data-tone="waiting"]'), /checks need a look/);
});
