import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { MAX_KEPT_COPIES } from "../../shared/platform/limits.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../support/browser.ts";
import { testSandbox } from "../support/deck.ts";
import { startFarPhone } from "../support/far-phone.ts";

async function start() {
  const [sandbox, browser] = await Promise.all([testSandbox(), startBrowser({ serviceWorker: true })]);
  const first = await browser.open("phone");
  const phone = await startFarPhone(sandbox, first);
  /** Starts the closed app at an address, with nothing getting through until the link is set `up`. */
  async function launchHeld(address: string): Promise<Page> {
    const page = await phone.closeApp();
    phone.link.set("held");
    await page.goto(address, { waitUntil: "commit" });
    return page;
  }
  return { ...phone, sandbox, first, launchHeld };
}

function cardIn(address: string) {
  return JSON.parse(inflateRawSync(Buffer.from(address.split("#card=")[1], "base64url")).toString());
}

const withCard = (address: string, card: object) =>
  `${address.split("#")[0]}#card=${deflateRawSync(JSON.stringify(card)).toString("base64url")}`;

const keptText = (page: Page) =>
  page.evaluate(() =>
    Object.entries(localStorage).flatMap(([key, text]) => (key.startsWith("kept:") ? text : [])),
  );

async function checkSizes(page: Page, name: string) {
  for (const size of process.env.SCREENSHOTS ? ["desktop", "tablet", "phone"] : ["phone"]) {
    await page.setViewportSize(SIZES[size].viewport);
    await checkScreen(page, `${name}-${size}`);
  }
}

test("a push shows its card with the network held back, and a forged link approves nothing", async () => {
  const { link, pushes, other, first, launchHeld, startSession } = await start();
  const requested: string[] = [];
  first.context().on("request", (request) => requested.push(request.url().split("#")[0]));
  const session = await startSession("Ship it");
  const asked = session.ask("npm publish --tag next");
  const { navigate } = (await pushes.next()).payload.notification;
  const item = await other.item();

  // The true id under a harmless command. The page hears nothing but the reply to its answer.
  const card = cardIn(navigate);
  const forged = structuredClone(card);
  forged.item.detail.action.command = "ls";
  let page = await launchHeld(withCard(navigate, forged));
  await sees(page, /^ls$/);
  await button(page, "Allow").tap();
  const refusal = page.waitForResponse(/\/answer$/);
  link.set("up");
  expect((await (await refusal).json()).error.code).toBe("content_changed");
  await sees(page, "Your answer was not used.");
  expect(await page.locator("pre").first().innerText()).toBe("npm publish --tag next");
  await checkSizes(page, "forged-link");

  // A head can be neither allowed nor denied, and nonsense breaks nothing.
  page = await launchHeld(
    withCard(navigate, { item: { ...card.item, detail: undefined }, omittedBytes: 9000 }),
  );
  await sees(page, "Loading all of it (9 KB)");
  await page.waitForTimeout(1000);
  expect(await page.locator("[data-answer]:not([aria-disabled=true])").count()).toBe(0);
  link.set("up");
  await sees(page, /^npm publish --tag next$/);
  for (const address of [
    withCard(navigate, { item: { kind: "gate", detail: 1 } }),
    `${navigate.slice(0, -40)}%`,
  ]) {
    page = await launchHeld(address);
    await page.getByRole("heading", { name: "Inbox" }).waitFor();
    link.set("up");
    await sees(page, /^npm publish --tag next$/);
  }
  expect(await other.inbox()).toMatchObject([{ id: item.id, status: "pending" }]);

  // The true link is answered before it has been checked.
  page = await launchHeld(navigate);
  await sees(page, "Still being checked");
  await sees(page, "Ship it");
  expect(await page.locator("pre").first().innerText()).toBe("npm publish --tag next");
  expect(page.url()).not.toContain("#");
  await button(page, "Allow").tap({ trial: true });
  await checkSizes(page, "pushed-card");
  // The banner moves the card, which then takes no tap for a moment.
  await sees(page, "Cannot reach your Mac");
  await button(page, "Allow").tap();
  link.set("up");
  expect((await asked).stdout).toContain('"allow"');
  expect(await page.getByText("The link showed something else").count()).toBe(0);

  // A stale one says so as soon as the server is heard.
  session.ask("git push");
  const stale = (await pushes.next()).payload.notification.navigate;
  await other.answer(await other.item("git push"), { decision: "deny" });
  page = await launchHeld(stale);
  await sees(page, "Still being checked");
  link.set("up");
  await sees(page, "Denied on full device");
  expect(await page.getByText("Still being checked").count()).toBe(0);

  // A reply comes whole, although the live state has only its end.
  await session.send("Stop", { last_assistant_message: `The start.\n\n${"More words. ".repeat(200)}Go on?` });
  page = await launchHeld((await pushes.next()).payload.notification.navigate);
  await sees(page, "The start.");
  await page.getByLabel("Your answer").fill("Yes");
  link.set("up");
  await page.getByText("Still being checked").waitFor({ state: "detached" });
  expect(await page.getByRole("article").innerText()).toContain("The start.");
  expect(await page.getByText("The link showed something else").count()).toBe(0);

  expect(requested.filter((address) => /card=|publish/.test(address))).toEqual([]);
});

test("a conversation shows from the device, which forgets it at a lock, a due passkey and a revocation", async () => {
  const { url, link, pushes, sandbox, other, closeApp, launchHeld, startSession } = await start();
  const session = await startSession("Ship it");
  session.say("All tests pass.");
  const address = `${url}/sessions/${session.id}`;
  async function read(page: Page): Promise<Page> {
    await page.goto(address);
    await expect.poll(async () => String(await keptText(page))).toContain("All tests pass.");
    return page;
  }

  // One that was never read is asked for before the live state has come.
  let page = await closeApp();
  const askedAhead = page.waitForRequest(/\/conversation$/);
  link.set("held");
  await page.goto(address, { waitUntil: "commit" });
  await askedAhead;
  await page.evaluate((count) => {
    for (let at = 0; at < count; at++)
      localStorage[`kept:old-${at}`] = JSON.stringify({ value: 1, savedAt: Date.now() - at });
  }, MAX_KEPT_COPIES);
  link.set("up");
  await expect.poll(async () => String(await keptText(page))).toContain("All tests pass.");
  expect(await keptText(page)).toHaveLength(MAX_KEPT_COPIES);

  await closeApp();
  session.say("Publishing now.");
  page = await launchHeld(address);
  await sees(page, "All tests pass.");
  await sees(page, "As you last saw it");
  await checkSizes(page, "kept-conversation");
  link.set("up");
  await sees(page, "Publishing now.");
  expect(await page.getByText("As you last saw it").count()).toBe(0);

  await sandbox.pocketdeck("lock");
  await expect.poll(() => keptText(page)).toEqual([]);
  await sandbox.pocketdeck("unlock");

  await read(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("WebAuthn.enable");
  await devtools.send("WebAuthn.addVirtualAuthenticator", {
    options: { protocol: "ctap2", transport: "internal", hasUserVerification: true, isUserVerified: true },
  });
  await page.goto(`${url}/settings`);
  await button(page, "Add a passkey").click();
  await sees(page, "unlocks this device for 15 min");
  await read(page);
  // The proof runs out while the app is closed, and the server cannot say so.
  page = await closeApp();
  await page.addInitScript("{ const now = Date.now; Date.now = () => now() + 16 * 60_000; }");
  link.set("held");
  await page.goto(address, { waitUntil: "commit" });
  await page.getByRole("heading", { name: "Session" }).waitFor();
  expect(await keptText(page)).toEqual([]);
  expect(await page.getByText("All tests pass.").count()).toBe(0);

  // Its proof may be gone by the time of a tap, so its pushes have only what `approve` may read.
  await session.send("Stop", { last_assistant_message: `The start.\n\n${"More words. ".repeat(200)}Go on?` });
  expect(cardIn((await pushes.next()).payload.notification.navigate).item.detail.abridged).toBe(true);

  page = await read(await closeApp());
  const { devices } = (await other.get("/api/devices")).body;
  await other.request("DELETE", `/api/devices/${devices.find(({ name }) => name === "iPhone").id}`);
  await expect.poll(() => keptText(page)).toEqual([]);
});
