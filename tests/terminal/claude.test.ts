import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEAF_MS } from "../../server/agents/claude/screen/screen.ts";
import { startWithClaude } from "../support/asking.ts";
import { button, checkScreen, SIZES, sees, setHidden, startBrowser } from "../support/browser.ts";
import { bash, type Model, textOf } from "../support/model.ts";
import { ROOT } from "../support/sandbox.ts";
import { sleep, until } from "../support/wait.ts";
import { openTerminal, shows, sitDown } from "./support.ts";

const PICTURE = join(ROOT, "web", "public", "icon-192.png");

const timesHeard = (model: Model, text: string) =>
  (model.requests.findLast(({ tools }) => tools?.length)?.messages ?? []).filter(
    (message) => message.role === "user" && textOf(message).includes(text),
  ).length;

test("at the desktop, Claude Code takes new lines, pictures, the wheel and Esc, on one attachment", async () => {
  const [{ sandbox, server, model, state, pane, made }, browser] = await Promise.all([
    startWithClaude(),
    startBrowser(),
  ]);
  const page = await browser.paired(server, "full", "desktop");
  await openTerminal(page, (await state("idle")).id, " mode on");
  const helper = await sandbox.tmux("list-clients", "-F", "#S");
  const story = Array.from({ length: 80 }, (_, line) => `- story-line-${line}.`).join("\n");
  model.script("둘째", { text: story, ...bash("touch made") });

  await page.keyboard.type("first");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.insertText("둘째 🙂 ");
  await page.locator(".xterm textarea").evaluate(
    (box, bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png"));
      box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...readFileSync(PICTURE)],
  );
  await shows(page, "[Image #1]");
  await page.keyboard.press("Enter");
  await state("waiting");
  expect(timesHeard(model, "first\n둘째 🙂")).toBe(1);
  await shows(page, "Do you want to proceed?");
  await checkScreen(page, "terminal-desktop-claude");
  await sleep(DEAF_MS);
  await page.keyboard.press("Escape");
  await state("idle");
  expect(made("made")).toBe(false);

  expect(await pane.screen()).not.toContain("story-line-5.");
  await page.mouse.move(400, 300);
  await until(async () => {
    await page.mouse.wheel(0, -100);
    return (await pane.screen()).includes("story-line-5.");
  });
  expect(await sandbox.tmux("list-clients", "-F", "#S")).toBe(helper);
});

test("a phone composes a prompt, keeps it, and sends it once and never into a dialog", async () => {
  const [{ sandbox, server, model, state, pane, play, made }, browser] = await Promise.all([
    startWithClaude(),
    startBrowser(),
  ]);
  const page = await browser.paired(server, "full", "phone");
  await sitDown(sandbox, ["-t", pane.id]);
  await openTerminal(page, (await state("idle")).id, " mode on");
  const box = page.getByLabel("Prompt");

  await button(page, "Snippets").tap();
  await page.getByLabel("New snippet").fill("Then run the tests.");
  await button(page, "Save snippet").tap();
  await button(page, "Then run the tests.").waitFor();
  await checkScreen(page, "terminal-phone-snippets");
  await button(page, "Close").tap();
  await box.tap();
  await page.keyboard.insertText("한글");
  await page.keyboard.press("Enter");
  await button(page, "Snippets").tap();
  await button(page, "Then run the tests.").tap();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "log.txt", mimeType: "text/plain", buffer: Buffer.from("log") });
  await expect.poll(() => box.inputValue()).toMatch(/^한글\nThen run the tests\. \/.+log\.txt $/);
  const draft = await box.inputValue();
  await page.reload();
  expect(await box.inputValue()).toBe(draft);

  await play(bash("touch made"));
  await shows(page, "Do you want to proceed?");
  await button(page, "Send").tap();
  await sees(page, "A dialog is up, so nothing was sent");
  await checkScreen(page, "terminal-phone-refused");
  await sleep(DEAF_MS);
  await button(page, "Enter").tap();
  await until(() => made("made"));
  await state("idle");

  await page.route("**/prompt", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Send").tap();
  await sees(page, "Cannot reach your Mac");
  await button(page, "Send").tap();
  await expect.poll(() => box.inputValue()).toBe("");
  await box.fill("The end");
  await button(page, "Send").tap();
  await until(() => timesHeard(model, "The end"));
  expect(timesHeard(model, draft.trim())).toBe(1);
  expect(await sandbox.tmux("display", "-p", "-t", pane.id, "#{window_width}")).toBe("200");
  await button(page, "Fit to this device").tap();
  await expect.poll(() => sandbox.tmux("display", "-p", "-t", pane.id, "#{window_width}")).toMatch(/^5\d$/);
  await state("idle");
  await checkScreen(page, "terminal-phone-fitted");
});

test("a tablet's wall is live, stays awake, enlarges a tile, and says when it is old", async () => {
  const [{ sandbox, server, phone, play }, browser] = await Promise.all([startWithClaude(), startBrowser()]);
  const launch = (...command: string[]) => phone.post("/api/sessions", { cwd: sandbox.project, command });
  await launch("sh", "-c", "printf '\\033[38;2;1;200;3mgreen\\033[m <b>text</b>'; exec cat");
  await launch("vim", "-u", "NONE", "-N", "-n", "-R", "-c", "syntax on", join(ROOT, "vite.config.ts"));
  for (let count = 0; count < 12; count++) await launch("sh", "-c", "echo far below; exec cat");
  const page = await browser.paired(server, "view", "tablet");
  // A socket of the page that paired would never be reported as closed.
  await page.goto("about:blank");
  await page.addInitScript(() => {
    Object.assign(window, { locks: 0 });
    navigator.wakeLock.request = async () =>
      ({ released: ++(window as never as { locks: number }).locks > 0, release() {} }) as never;
  });
  const glances = [];
  page.on("websocket", (socket) => socket.url().endsWith("/glance") && glances.push(socket));
  // The wall scrolls only where its tiles cannot all fit.
  await page.setViewportSize({ width: 393, height: 400 });
  await page.goto(server.url);
  await page.waitForURL(/glance$/);
  const tiles = page.locator(".tile");
  await sees(tiles, "<b>text</b>");
  expect(await tiles.getByText("green").evaluate((span) => getComputedStyle(span).color)).toBe(
    "rgb(1, 200, 3)",
  );
  expect(await tiles.last().textContent()).not.toContain("far below");
  await tiles.last().scrollIntoViewIfNeeded();
  await sees(tiles.last(), "far below");
  await page.setViewportSize(SIZES.tablet.viewport);

  await play(bash("touch made"));
  const waiting = page.locator(".tile[data-state=waiting]");
  await sees(waiting, "Do you want to proceed?");
  // The session may be known to wait before it is known what for.
  await expect.poll(() => waiting.locator(".standing").textContent()).toMatch(/^Waiting\d+ ?s.*touch made/);
  await checkScreen(page, "glance-tablet");
  await waiting.tap();
  await sees(page.getByRole("dialog"), "Do you want to proceed?");
  await checkScreen(page, "glance-tablet-enlarged");
  await button(page, "Close").tap();

  const locks = () => page.evaluate<number>("locks");
  await setHidden(page, true);
  await expect.poll(() => glances.map((socket) => socket.isClosed())).not.toContain(false);
  const before = await locks();
  await setHidden(page, false);
  await expect.poll(locks).toBe(before + 1);
  expect(await sandbox.tmux("list-clients")).toBe("");
  for (const [name, width, height] of [
    ["phone", 393, 852],
    ["landscape", 1194, 834],
  ] as const) {
    await page.setViewportSize({ width, height });
    await checkScreen(page, `glance-${name}`);
  }
  await server.stop();
  await sees(page, /out of date/i);
  await checkScreen(page, "glance-stale");
});
