import { expect, test } from "vitest";
import { openTab, sees } from "../../support/browser.ts";
import { fakeAgent } from "../../support/fake-agent.ts";
import { startDesk } from "./desk.ts";

async function startAsking(...names: string[]) {
  const scene = await startDesk(...names);
  const agents = await Promise.all(
    scene.fleet.map(async ({ pane }) => fakeAgent(scene.sandbox, { CLAUDE_PID: String(await pane.pid()) })),
  );
  return { ...scene, agents };
}

test("the title and the icon follow the head session, and sound and notices come only once asked for", async () => {
  const { page, fleet, agents, phone } = await startAsking("alpha", "beta", "gamma");
  const head = async () => {
    const icon = decodeURIComponent((await page.locator("link[rel=icon]").getAttribute("href")) ?? "");
    return [await page.title(), /fill="(#\w+)"/.exec(icon)?.[1]];
  };
  // Headless Chromium has no speaker, shows no notification, and always has the focus.
  await page.evaluate(`
    window.told = [];
    document.hasFocus = () => false;
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => told.at(-1) === "sound" || told.push("sound");
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title, { body }) { told.push(title + ": " + body); }
      close() { told.push("closed"); }
    }; 0`);

  await expect.poll(head).toEqual(["Idle: gamma · pocketdeck", "#a3a3ad"]);
  await fleet[0].hook("UserPromptSubmit");
  await expect.poll(head).toEqual(["Working: alpha · pocketdeck", "#3ecf7a"]);
  agents[1].ask("make one");
  await expect.poll(head).toEqual(["(1) Waiting: beta · pocketdeck", "#ff9433"]);
  expect(await page.evaluate("told")).toEqual([]);

  await openTab(page, "Settings");
  for (const name of ["Play a sound", "Show a desktop notification"]) {
    await page.getByRole("switch", { name }).click();
    await page.getByRole("switch", { name, checked: true }).waitFor();
  }
  await page.evaluate("told.length = 0");
  agents[2].ask("make two");
  await expect.poll(head).toEqual(["(2) Waiting: beta · pocketdeck", "#ff9433"]);
  await phone.answer(await phone.item("make two"), { decision: "deny" });
  await expect.poll(() => page.evaluate("told")).toEqual(["sound", "gamma: Bash: make two", "closed"]);
});

test("a key meant for the terminal never answers a card, nor does any key one that has just appeared", async () => {
  const { page, desk, fleet, agents, phone } = await startAsking("alpha", "beta");
  const allow = page.getByRole("button", { name: "Allow", exact: true, disabled: false });
  await desk.press("Alt+Digit1");
  await desk.typesIn("alpha");
  const first = agents[0].ask("make one");
  await allow.waitFor();
  await desk.press("y", "1", "Space", "Enter", "Alt+KeyY");
  await fleet[0].pane.sees("y1");
  await sees(page, "No card has the keyboard.");

  // The page itself presses the key in the instant that the next card gets the focus.
  agents[1].ask("make two");
  await expect.poll(() => page.title()).toMatch(/^\(2\)/);
  await desk.press("Alt+KeyJ");
  await page.locator("article:focus", { hasText: "make one" }).waitFor();
  await page.evaluate(`new MutationObserver((_, observer) => {
    const card = document.querySelector('article[aria-label*="make two"]');
    if (!card) return;
    observer.disconnect();
    card.tabIndex = -1;
    card.focus();
    window.pressedOn = document.activeElement.ariaLabel;
    card.dispatchEvent(new KeyboardEvent("keydown", { code: "KeyY", altKey: true, bubbles: true }));
  }).observe(document.body, { childList: true, subtree: true }), 0`);
  await desk.press("Alt+KeyJ");
  await page.locator("article:focus", { hasText: "make two" }).locator(allow).waitFor();
  expect(await page.evaluate("pressedOn")).toBe("Bash: make two");
  expect(await phone.inbox()).toHaveLength(2);

  // Escape gives the keyboard back, and is not itself passed on.
  await desk.press("Escape");
  await desk.typesIn("beta");
  await page.keyboard.type("end");
  expect(await fleet[1].pane.sees("end")).not.toContain("^[");

  await desk.press("Alt+KeyA", "Alt+KeyJ");
  await page.locator(".board article:focus", { hasText: "make one" }).locator(allow).waitFor();
  await desk.press("Alt+KeyY");
  expect((await first).stdout).toContain('"allow"');
  expect((await phone.inbox()).map(({ title }) => title)).toEqual(["Bash: make two"]);
});

test("the banner of a lost link floats over the desk, and leads any other page", async () => {
  const { page, desk, server } = await startDesk("alpha");
  const banner = page.locator(".link-banner:not(:empty)");
  await desk.press("Alt+KeyA");
  await page.locator(".board").waitFor();
  await server.stop();
  await expect.poll(async () => (await banner.boundingBox())?.y, { timeout: 20_000 }).toBe(0);
  await page.goBack();
  await desk.sidebar.waitFor();
  const [floating, tabs] = [await banner.boundingBox(), await page.locator(".tab-strip").boundingBox()];
  expect(floating?.y).toBeGreaterThan(tabs?.height as number);
});
