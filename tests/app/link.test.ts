import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { PROTOCOL_VERSION } from "../../shared/platform/limits.ts";
import {
  button,
  checkScreen,
  openTab,
  sees,
  setHidden,
  startBrowser,
  workerReady,
} from "../support/browser.ts";
import { startClaude } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { bash } from "../support/model.ts";
import { ROOT, type Sandbox } from "../support/sandbox.ts";
import { startBehindProxy } from "../support/tls-proxy.ts";

const isStale = (page: Page) => page.locator(".shell.stale").isVisible();

test("a dead socket, a lost reply, a failing tunnel and no network each leave the truth on screen", async () => {
  const sandbox = await testSandbox();
  sandbox.model.script("Count", bash("echo once >> count.txt"));
  const { proxy, server } = await startBehindProxy(sandbox);
  const [claude, browser, api] = await Promise.all([
    startClaude(sandbox),
    startBrowser({ serviceWorker: true }),
    server.pair(),
  ]);
  const page = await browser.paired(server);
  await workerReady(page);

  // A night in a pocket: the prompt comes while the socket is open and dead.
  await setHidden(page, true);
  proxy.freezeSockets();
  await claude.prompt("Count");
  await api.item("echo once");
  // Noted by the page itself, since a new socket soon makes it fresh again.
  await page.evaluate(`addEventListener("visibilitychange", () => {
    queueMicrotask(() => { window.wasStale = document.querySelector(".shell.stale") !== null; });
  }, { capture: true, once: true })`);
  await setHidden(page, false);
  expect(await page.evaluate("wasStale")).toBe(true);
  await page.waitForURL(/\/inbox$/);
  expect(await isStale(page)).toBe(false);

  await button(page, "Allow").tap({ trial: true });
  proxy.freezeSockets();
  proxy.losesReplies = true;
  await button(page, "Allow").tap();
  await sees(page, "It is safe to tap again");
  await checkScreen(page, "card-unreachable");
  proxy.losesReplies = false;
  // The link may learn the outcome first, and take the button away.
  await Promise.any([button(page, "Allow").tap(), sees(page, "Claude Code took your answer.")]);
  await sees(page, "Claude Code took your answer.");
  await api.session({ state: "idle" });
  expect(readFileSync(join(sandbox.project, "count.txt"), "utf8")).toBe("once\n");

  await openTab(page, "Sessions");
  proxy.cutSockets();
  await sees(page, /^Idle$/);
  proxy.errorStatus = 530;
  proxy.cutSockets();
  await sees(page, /Cannot reach your Mac · \d+ s/);
  await page.getByRole("link", { name: /Idle/ }).waitFor();
  await checkScreen(page, "link-down");

  // The worker's copy of the app opens, and even a 401 page does not unpair it.
  proxy.errorStatus = 401;
  await page.reload();
  await sees(page, "Cannot reach your Mac");
  await page.context().setOffline(true);
  await sees(page, "This device is offline");
  await page.goto(`${proxy.url}/settings`);
  await sees(page, "full phone");
  const cached = await page.evaluate(async () => {
    const all = await Promise.all(
      (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
    );
    return all.flat().map(({ url }) => url);
  });
  expect(cached.join()).toContain("/index.html");
  expect(cached.join()).not.toContain("/api/");

  proxy.errorStatus = 0;
  await page.context().setOffline(false);
  await expect.poll(() => isStale(page)).toBe(false);

  // Revoked while away: no socket is there to be closed.
  proxy.freezeSockets();
  const { devices } = (await api.get("/api/devices")).body;
  await api.request("DELETE", `/api/devices/${devices.find(({ name }) => name === "full phone").id}`);
  await setHidden(page, false);
  await sees(page, "Pair with your Mac");
});

test("only a desktop page reports presence, on real input", async () => {
  const [{ server }, browser] = await Promise.all([startBehindProxy(await testSandbox()), startBrowser()]);
  async function reportsOf(size: "phone" | "desktop") {
    const page = await browser.paired(server, "full", size);
    const frames: { type: string; atDesk?: boolean }[] = [];
    page.on("websocket", (socket) =>
      socket.on("framesent", ({ payload }) => frames.push(JSON.parse(String(payload)))),
    );
    await page.reload();
    await sees(page, "No sessions yet");
    await page.keyboard.type("abc");
    await setHidden(page, true);
    await page.evaluate(() => dispatchEvent(new KeyboardEvent("keydown")));
    await setHidden(page, false);
    await expect.poll(() => frames.at(-1)?.type).toBe("ping");
    return frames.filter(({ type }) => type === "presence").map(({ atDesk }) => atDesk);
  }
  expect(await reportsOf("phone")).toEqual([]);
  expect(await reportsOf("desktop")).toEqual([true, false]);
});

/** A copy of the package with the app built differently, as a new release is. */
async function buildUpgrade(sandbox: Sandbox): Promise<string> {
  const copy = join(sandbox.root, "upgrade");
  for (const name of ["dist", "hooks", "migrations", "package.json"]) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const vite = join(ROOT, "node_modules", ".bin", "vite");
  const build = ["build", "--minify", "false", "--outDir", join(copy, "dist", "web")];
  expect(await sandbox.run(vite, build, { cwd: ROOT })).toMatchObject({ code: 0 });
  return join(copy, "dist", "cli.js");
}

test("an upgraded server reloads the open app once, and the draft is kept", async () => {
  const sandbox = await testSandbox();
  const { proxy, server } = await startBehindProxy(sandbox);
  const [upgrade, browser] = await Promise.all([
    buildUpgrade(sandbox),
    startBrowser({ serviceWorker: true }),
  ]);
  const page = await browser.paired(server);
  const bundle = () => page.locator("script[src]").getAttribute("src");
  await workerReady(page);
  await button(page, "New session").tap();
  await page.getByLabel("Folder on your Mac").fill("~/half-typed");
  const oldBundle = await bundle();
  let loads = 0;
  page.on("load", () => loads++);

  await server.stop();
  const args = [upgrade, "up", "--port", String(server.port), "--public-url", proxy.url];
  const upgraded = spawn(process.execPath, args, { env: sandbox.env, cwd: sandbox.home, stdio: "ignore" });
  const exited = once(upgraded, "exit");
  sandbox.onDispose(() => upgraded.kill() && exited);

  await expect.poll(bundle).not.toBe(oldBundle);
  await expect.poll(() => page.evaluate("sessionStorage.length")).toBe(0);
  await button(page, "New session").tap();
  expect(await page.getByLabel("Folder on your Mac").inputValue()).toBe("~/half-typed");
  expect(loads).toBe(1);
});

test("a gap in the changes brings a new snapshot, and a foreign protocol reloads only once", async () => {
  const [{ server }, browser] = await Promise.all([startBehindProxy(await testSandbox()), startBrowser()]);
  const page = await browser.paired(server);
  const now = Date.now() + 3 * 3_600_000;
  const session = {
    id: "s",
    title: "Skewed",
    state: "idle",
    reason: "",
    since: now - 150_000,
    cwd: "/",
    pane: null,
  };
  const snapshot = {
    type: "snapshot",
    protocol: PROTOCOL_VERSION,
    build: "b",
    seq: 1,
    now,
    state: { sessions: [session] },
  };
  const sockets: { send(text: string): void }[] = [];
  await page.routeWebSocket("**/api/link", (socket) => {
    sockets.push(socket);
    socket.send(JSON.stringify(snapshot));
  });
  await page.reload();
  await sees(page, /^2 min$/);

  let loads = 0;
  page.on("load", () => loads++);
  Object.assign(snapshot, { protocol: 999, build: "c" });
  sockets[0].send(JSON.stringify({ type: "remove", seq: 3, collection: "sessions", id: "s" }));
  await page.waitForEvent("load", { timeout: 10_000 });
  await sees(page, "pocketdeck was updated on your Mac");
  expect(loads).toBe(1);
});
