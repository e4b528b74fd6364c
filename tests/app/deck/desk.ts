import type { Page } from "playwright-core";
import { expect } from "vitest";
import { startBrowser } from "../../support/browser.ts";
import { startDeck } from "../../support/deck.ts";
import { startFleet } from "../../support/fleet.ts";

/** What a test looks at, and does, in a desktop page. */
export function deskIn(page: Page) {
  const sidebar = page.getByRole("region", { name: "Sidebar" });
  const focusedSplit = page.locator(".split[aria-current]");
  const section = (name: string) => sidebar.getByRole("group", { name, exact: true });
  async function press(...chords: string[]) {
    for (const chord of chords) await page.keyboard.press(chord);
  }
  /** Types into the field that a dialog opens with, sends it, and waits for that dialog to go. */
  async function fill(text: string) {
    const field = await page.locator("dialog input:focus").elementHandle();
    await page.keyboard.type(text);
    await press("Enter");
    await field?.waitForElementState("hidden");
  }
  return {
    sidebar,
    focusedSplit,
    section,
    press,
    fill,
    row: (title: string) => sidebar.getByRole("link", { name: new RegExp(`^${title}`) }),
    rowsIn: (name: string) => section(name).locator("strong").allTextContents(),
    tabs: () => page.getByRole("list", { name: "Open tabs" }).getByRole("link").allInnerTexts(),
    /** The title in each split that is in view, in the order of the splits. */
    async splits() {
      const labels = await page
        .locator(".split:visible")
        .evaluateAll((all) => all.map((one) => one.ariaLabel));
      return labels.sort().map((label) => label?.replace(/^Split \d+: /, ""));
    },
    async palette(words: string) {
      await press("Meta+KeyK");
      await fill(words);
    },
    /** Waits until that session's terminal is drawn, and has the keyboard. */
    async typesIn(title: string) {
      await expect.poll(() => focusedSplit.getAttribute("aria-label")).toContain(`: ${title}`);
      await focusedSplit.locator(".xterm textarea:focus").waitFor({ state: "attached" });
      await expect.poll(() => focusedSplit.locator(".xterm-rows").innerText()).toMatch(/\S/);
    },
  };
}

/** A desktop page, with one stand-in session for each name, made in that order. */
export async function startDesk(...names: string[]) {
  const [deck, browser] = await Promise.all([startDeck(), startBrowser()]);
  const fleet = await startFleet(deck.sandbox, names);
  await expect.poll(async () => (await deck.phone.sessions()).map(({ title }) => title)).toEqual(names);
  const page = await browser.paired(deck.server, "full", "desktop");
  const desk = deskIn(page);
  await desk.row(names[0]).waitFor();
  return { ...deck, browser, fleet, page, desk };
}
