import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { setScene } from "../demo/scene.ts";
import { button, checkScreen, type SIZES, startBrowser } from "../support/browser.ts";
import { startDeck } from "../support/deck.ts";
import { createLoop } from "../support/loop.ts";
import { ROOT } from "../support/sandbox.ts";

/** Read from the source, so that a page which is added is checked without a change here. */
function routePatterns(): string[] {
  return [...readFileSync(join(ROOT, "web/app/routes.ts"), "utf8").matchAll(/path: "(.+?)"/g)]
    .map(([, pattern]) => pattern)
    .filter((pattern) => pattern !== "/");
}

const DIALOGS = {
  palette: "Meta+KeyK",
  help: "Alt+Slash",
  broadcast: "Alt+Shift+KeyB",
  "new-session": "Alt+KeyN",
  resume: "Alt+Shift+KeyN",
  rename: "Alt+Shift+KeyR",
  move: "Alt+Shift+KeyM",
  end: "Alt+KeyQ",
};

async function settled(page: Page) {
  await page.locator("h1:visible").first().waitFor();
  await page.locator(".shell:not(.stale)").waitFor({ state: "attached" });
  await expect.poll(() => page.locator(".loading:visible, [aria-busy=true]").count()).toBe(0);
}

async function startTour(size: keyof typeof SIZES) {
  const [{ sandbox, server, phone }, browser] = await Promise.all([startDeck(), startBrowser()]);
  const loop = await createLoop(sandbox, phone);
  await setScene(sandbox, ["storefront", "api"]);
  const item = await phone.item("git tag");
  const edited = await phone.session({ cwd: join(sandbox.home, "storefront"), state: "idle" });
  const page = await browser.paired(server, "full", size);
  const check = (name: string) => settled(page).then(() => checkScreen(page, `${size}-${name}`));
  const visit = (path: string) => page.goto(server.url + path).then(() => settled(page));

  async function checkPages(patterns: string[]) {
    for (const pattern of patterns) {
      const path = pattern
        .replace("/inbox/:id", `/inbox/${item.id}`)
        .replace("/sessions/:id", `/sessions/${edited.id}`)
        .replace("/loops/:id", `/loops/${loop.id}`)
        .replace("*", "/nowhere");
      const tabs = path.includes(":tab?") ? ["changes", "review", "pr", "files"] : [""];
      for (const tab of tabs) {
        expect(path.replace(":tab?", tab), "a parameter that this test cannot fill").not.toContain(":");
        await visit(path.replace(":tab?", tab));
        await check(pattern.replace(":tab?", tab).replace(/\W+/g, "-"));
      }
    }
  }

  /** A session that waits, in each of its views. */
  async function checkViews() {
    await visit(`/sessions/${item.sessionId}`);
    const shows = { Activity: ".activity .panel", Conversation: ".entry", Terminal: ".xterm-rows" };
    for (const [view, selector] of Object.entries(shows)) {
      await button(page.getByRole("group", { name: "View" }), view).click();
      await page.locator(`${selector}:visible`).first().waitFor();
      await check(view.toLowerCase());
    }
  }

  async function checkDialogs() {
    for (const [name, chord] of Object.entries(DIALOGS)) {
      await page.keyboard.press(chord);
      await page.getByRole("dialog").waitFor();
      await check(name);
      await page.keyboard.press("Escape");
    }
    await button(page, "Session actions").click();
    await page.getByRole("menu").waitFor();
    await check("menu");
    await page.keyboard.press("Escape");
  }

  return { page, check, checkPages, checkViews, checkDialogs };
}

const LONG = { timeout: 600_000 };

test("axe passes on every page, view and dialog of a phone", LONG, async () => {
  const tour = await startTour("phone");
  expect(routePatterns()).toEqual(expect.arrayContaining(["/inbox/:id", "/board", "/todos", "*"]));
  await tour.checkPages(routePatterns());
  await tour.checkViews();
  await tour.checkDialogs();
});

test(
  "axe passes on every page, view and dialog of a desktop, and on what a tablet lays out anew",
  LONG,
  async () => {
    const { page, check, checkPages, checkViews, checkDialogs } = await startTour("desktop");
    await checkPages(routePatterns());
    await checkViews();
    await checkDialogs();
    for (const chord of ["Alt+KeyD", "Alt+Shift+KeyD", "Alt+KeyS", "Alt+KeyG"])
      await page.keyboard.press(chord);
    await page.getByRole("tabpanel").waitFor();
    await check("splits");
    await page.setViewportSize({ width: 834, height: 1194 });
    await checkPages(["/sessions/:id", "/board", "/glance"]);
  },
);
