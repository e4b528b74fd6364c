import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { button, checkScreen, sees } from "../../support/browser.ts";
import { paneAt } from "../../support/claude.ts";
import { fakeAgent } from "../../support/fake-agent.ts";
import { startFleet } from "../../support/fleet.ts";
import { shows } from "../../terminal/support.ts";
import { startDesk } from "./desk.ts";

/** Controls whose words do not fit them, or that lie over one another. */
const cutControls = (page: Page, within: string) =>
  page.evaluate((scope) => {
    const all = [...document.querySelectorAll(`${scope} :is(button, a, time, .badge)`)].filter((one) =>
      one.checkVisibility({ visibilityProperty: true }),
    );
    const overlap = (a: DOMRect, b: DOMRect) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const isCovered = (one: Element) =>
      all.some(
        (other) => other !== one && overlap(one.getBoundingClientRect(), other.getBoundingClientRect()),
      );
    const isCut = (one: Element) =>
      one.scrollWidth > one.clientWidth + 1 && one.getBoundingClientRect().width > 40;
    return all.filter((one) => isCovered(one) || isCut(one)).map((one) => one.outerHTML);
  }, within);

test("the keyboard goes back after an answer, a dialog and a reconnection", async () => {
  const { sandbox, page, desk, fleet, phone } = await startDesk("one", "two");
  await desk.press("Alt+Digit1");
  await desk.typesIn("one");
  await page.keyboard.type("half a ");
  const asked = fakeAgent(sandbox).ask("touch asked");
  await phone.item("touch asked");
  await sees(desk.sidebar, "Waiting");
  await desk.press("Alt+KeyJ");
  await page.locator("article:focus [data-answer=allow]:not([aria-disabled=true])").waitFor();
  await desk.press("Alt+KeyY");
  await asked;
  await sees(page, "goes back to where you were");
  await desk.press("Alt+Shift+KeyJ");
  await desk.typesIn("one");
  await page.keyboard.type("thought");
  await fleet[0].pane.sees("half a thought");

  const here = page.url();
  await desk.press("Alt+KeyN");
  await page.locator("dialog :is(input, textarea):focus").waitFor();
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  expect(page.url()).toBe(here);
  await desk.typesIn("one");

  // A dialog that was closed another way costs no press of Back.
  await desk.row("two").click();
  await desk.typesIn("two");
  await desk.press("Alt+KeyN", "Escape");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await page.goBack();
  await page.waitForURL(here);
  await desk.typesIn("one");

  await desk.press("Control+b", "d");
  await button(desk.focusedSplit, "Reconnect").click();
  await desk.typesIn("one");
});

test("Shift+Enter is a new line in vim and in a shell, and tmux's status line has the session's own name", async () => {
  const { sandbox, page, desk, phone } = await startDesk("one");
  await sandbox.tmux(
    "set",
    "-g",
    "status-left",
    "<#S>",
    ";",
    "set",
    "-g",
    "status-right",
    "(#{session_name})",
  );
  async function open(name: string, ...command: string[]) {
    const { session } = (await phone.post("/api/sessions", { cwd: sandbox.project, command })).body;
    await phone.request("PATCH", `/api/sessions/${session.id}`, { title: name });
    await sandbox.tmux("rename-session", "-t", session.pane, name);
    await page.goto(new URL(`/sessions/${session.id}`, page.url()).href);
    await desk.typesIn(name);
    return paneAt(sandbox, session.pane);
  }
  const vim = await open("letter", "vim", "--clean", "letter.txt");
  await vim.sees("~");
  await shows(page, "<letter>");
  await shows(page, "(letter)");
  await page.keyboard.type("iDear team,");
  await desk.press("Shift+Enter");
  await page.keyboard.type("ddl is ready");
  await desk.press("Escape");
  await page.keyboard.type(":w\n");
  await vim.sees("written");
  expect(readFileSync(join(sandbox.project, "letter.txt"), "utf8")).toBe("Dear team,\nddl is ready\n");

  const shell = await open("shell", "env", "PS1=ready$ ", "zsh", "-f");
  await shell.sees("ready$");
  await page.keyboard.type("echo $((6*7))");
  await desk.press("Shift+Enter");
  await page.keyboard.type("echo more");
  await shell.sees("echo more");
  expect(await shell.screen()).not.toContain("42");
  await desk.press("Enter");
  await shell.sees("42\nmore");
});

test("a selection ends with its text, and a drag in the history copies", async () => {
  const { sandbox, page, desk, fleet } = await startDesk("one");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const marks = () => page.locator(".xterm-selection > div").count();
  async function dragOver(selector: string) {
    const { x, y } = await page.locator(selector).first().boundingBox();
    await page.mouse.move(x + 1, y + 5);
    await page.mouse.down();
    await page.mouse.move(x + 300, y + 5, { steps: 3 });
    await page.mouse.up();
  }
  await desk.press("Alt+Digit1");
  await desk.typesIn("one");
  await dragOver(".xterm-screen");
  await expect.poll(marks).toBeGreaterThan(0);
  await page.keyboard.type("x");
  await expect.poll(marks).toBe(0);
  const size = () => sandbox.tmux("list-clients", "-F", "#{client_width}");
  const before = await size();
  await page.setViewportSize({ width: 1200, height: 800 });
  await expect.poll(size).not.toBe(before);
  expect(await marks()).toBe(0);

  await dragOver(".xterm-screen");
  await expect.poll(marks).toBeGreaterThan(0);
  const tty = await sandbox.tmux("display", "-p", "-t", fleet[0].pane.id, "#{pane_tty}");
  sandbox.write(tty, "\x1b[H\x1b[2KOther words");
  await shows(page, "Other words");
  await expect.poll(marks).toBe(0);

  await desk.press("Shift+PageUp");
  await sees(page.getByRole("region", { name: "Earlier output" }), "Other words");
  await dragOver(".scrollback .terminal-text > div");
  await expect.poll(clipboard).toContain("Other words");
});

test("narrow splits keep their titles, large text keeps its labels, and the glance fits", async () => {
  const { sandbox, server, browser, page, desk } = await startDesk("Tag the release", "Clear the cache");
  await page.setViewportSize({ width: 1024, height: 768 });
  await desk.press("Alt+Digit1", "Alt+KeyD", "Alt+Digit2", "Alt+KeyC");
  await page.getByRole("region", { name: "Side panel" }).waitFor();
  await checkScreen(page, "edges-1024");
  for (const title of await page.locator(".split:visible h2").all())
    expect((await title.boundingBox()).width).toBeGreaterThan(100);
  expect(await cutControls(page, ".session-head")).toEqual([]);

  // Text at 150% on a phone is a page of this size.
  const phone = await browser.paired(server);
  await phone.setViewportSize({ width: 262, height: 568 });
  await phone.goto(page.url());
  await phone.locator(".session-head").waitFor();
  await checkScreen(phone, "edges-large-text");
  expect(await cutControls(phone, ":is(.session-head, .tabs)")).toEqual([]);

  await startFleet(
    sandbox,
    ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"].map((name) => `project-${name}`),
  );
  await phone.goto(new URL("/glance", page.url()).href);
  await expect.poll(() => phone.locator(".standing-project").count()).toBe(12);
  for (const [width, height] of [
    [393, 852],
    [834, 1194],
    [1194, 834],
  ]) {
    await phone.setViewportSize({ width, height });
    const overflow = () =>
      phone.evaluate(() =>
        [document.documentElement, document.querySelector(".wall")].map(
          (one) => one.scrollHeight - one.clientHeight,
        ),
      );
    await expect.poll(overflow).toEqual([0, 0]);
    await checkScreen(phone, `edges-glance-${width}`);
  }
  expect(await phone.locator(".standing-project").last().innerText()).toBe("project-j");
});
