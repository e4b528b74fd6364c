import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "../../server/platform/processes.ts";
import { AWAKE_AFTER_WORK_S, AWAKE_REVIEW_MS } from "../../shared/host/limits.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../support/browser.ts";
import { deliverPush } from "../support/browser-push.ts";
import { paneAt, startClaude, startPane } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { startPushService } from "../support/push-service.ts";
import { startServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { installTunnels } from "../transport/tunnel/edge.ts";
import { allowSleep, pretendReboot } from "./machine.ts";

test("the Mac is kept awake while a session works, unless that is turned off", async () => {
  const sandbox = await testSandbox();
  const log = join(sandbox.home, "caffeinate.log");
  sandbox.write(
    join(sandbox.bin, "caffeinate"),
    `#!/bin/sh\necho "$$ $*" >>'${log}'\nexec sleep 100\n`,
    0o755,
  );
  const holding = () =>
    (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [])
      .filter((line) => isAlive(Number.parseInt(line, 10)))
      .map((line) => line.replace(/^\d+ /, ""));
  await sandbox.pocketdeck("hooks", "install");
  const server = await startServer(sandbox);
  const agent = fakeAgent(sandbox);
  await agent.send("SessionStart");
  expect(holding()).toEqual([]);

  await agent.send("UserPromptSubmit", { prompt: "Work" });
  await expect.poll(holding).toEqual([`-i -w ${server.pid()}`]);
  await agent.send("Stop");
  await expect.poll(holding).toEqual([`-i -t ${AWAKE_AFTER_WORK_S}`]);

  // As a loop's turn is: headless, and unseen by hooks.
  sandbox.model.script("Hold on", () => new Promise(() => {}));
  await startPane(sandbox, ["POCKETDECK_IGNORE=1", "claude", "-p", "Hold on"]);
  await expect.poll(holding).toEqual([`-i -w ${server.pid()}`]);
  await server.stop();
  await expect.poll(holding).toEqual([]);

  sandbox.write(join(sandbox.dataDir, "config.json"), '{"keepAwake": false}');
  await server.start();
  await agent.send("UserPromptSubmit", { prompt: "Work" });
  await (await server.pair()).session({ state: "working" });
  await sleep(2 * AWAKE_REVIEW_MS);
  expect(holding()).toEqual([]);
});

test("after sleep, a lasting tunnel is connected anew", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  const sleepAnHour = allowSleep(sandbox);
  await sandbox.pocketdeck("tunnel", "setup", "--hostname", edge.host);
  const server = await startServer(sandbox);
  await expect.poll(server.output).toContain("The tunnel is open");

  sleepAnHour(server.pid());
  await expect.poll(server.output).toContain("back, at the same address");
  expect(edge.runs().map(({ pid }) => isAlive(pid))).toEqual([false, true]);
});

test("after a reboot the open sessions are offered, and come back with their conversations", async () => {
  const sandbox = await testSandbox();
  const pushes = (await startPushService(sandbox)).subscribe();
  await sandbox.pocketdeck("hooks", "install");
  const server = await startServer(sandbox);
  const phone = await server.pair();
  async function reboot() {
    const pids = (await sandbox.tmux("list-panes", "-a", "-F", "#{pane_pid}")).split("\n").map(Number);
    await sandbox.tmux("kill-server");
    // One that is still ending would be taken for resumed.
    await until(() => !pids.some(isAlive));
    pretendReboot(sandbox);
    await server.start();
  }
  const offered = async () => (await phone.get("/api/interrupted")).body.sessions.map(({ cwd }) => cwd);
  const folders = ["shop", "blog", "unused"].map((name) => sandbox.folder(name));
  const panes = await Promise.all(folders.map((cwd) => startClaude(sandbox, { cwd })));
  for (const [at, prompt] of ["Fix the checkout", "Write the release post"].entries()) {
    sandbox.model.script(prompt, { text: `Answer ${at}` });
    await panes[at].prompt(prompt);
    await panes[at].sees(`Answer ${at}`);
    await phone.session({ pane: panes[at].id, state: "idle" });
  }
  await server.stop();
  await server.start();
  expect(await offered()).toEqual([]);
  const page = await (await startBrowser()).paired(server);

  // A shutdown ends one session before the server, and the others after it.
  await sandbox.tmux("kill-pane", "-t", panes[0].id);
  await phone.session({ cwd: folders[0], state: "ended" });
  await phone.post("/api/push/subscription", pushes.subscription);
  await server.stop();
  await reboot();

  const { notification } = (await pushes.next()).payload;
  expect(notification.body).toBe("2 sessions were open, and can be resumed.");
  await server.stop();
  await server.start();
  expect((await offered()).sort()).toEqual(folders.slice(0, 2).sort());
  await page.goto(notification.navigate);
  await sees(page, "Open before the restart");
  for (const [name, { viewport }] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    await checkScreen(page, `resume-${name}`);
  }

  await page.getByRole("listitem").filter({ hasText: "shop" }).getByRole("button").tap();
  const { pane } = await until(async () =>
    (await phone.sessions()).find(({ cwd, pane }) => cwd === folders[0] && pane),
  );
  await paneAt(sandbox, pane).sees("Answer 0");
  await expect.poll(offered).toEqual([folders[1]]);
  await button(page, "Resume all").tap();
  await sees(page, "Nothing is left to resume");
  await expect.poll(offered).toEqual([]);

  await server.stop("SIGKILL");
  await reboot();
  await page.reload();
  await button(page, "Dismiss").tap();
  await sees(page, "Nothing is left to resume");
  expect(await offered()).toEqual([]);
});

test("a tap on a push from a new address opens that address, not the same path in the old app", async () => {
  const [server, browser] = await Promise.all([
    testSandbox().then(startServer),
    startBrowser({ serviceWorker: true }),
  ]);
  const page = await browser.paired(server);
  await page.context().grantPermissions(["notifications"]);
  const navigate = "https://new.test/pair";
  const shown = await deliverPush(
    page,
    JSON.stringify({ notification: { title: "Moved", body: "", navigate } }),
  );
  const [worker] = page.context().serviceWorkers();
  await worker.evaluate("void (clients.openWindow = async (url) => { self.opened = url; })");
  await shown.tap();
  await expect.poll(() => worker.evaluate("self.opened")).toBe(navigate);
});
