import { expect, test } from "vitest";
import {
  button,
  checkScreen,
  openTab,
  pairByLink,
  sees,
  setHidden,
  startBrowser,
} from "../support/browser.ts";
import { deliverPush, supplySubscription } from "../support/browser-push.ts";
import { testSandbox } from "../support/deck.ts";
import { startPushService } from "../support/push-service.ts";
import { startBehindProxy } from "../support/tls-proxy.ts";

test("notifications are turned on, tested, explained when they fail, and repaired on resume", async () => {
  const sandbox = await testSandbox();
  const pushes = (await startPushService(sandbox)).subscribe();
  const [{ server }, browser] = await Promise.all([
    startBehindProxy(sandbox),
    startBrowser({ serviceWorker: true }),
  ]);
  const phone = await browser.open("phone", { installed: true });
  const status = () => phone.evaluate(() => fetch("/api/push").then((reply) => reply.json()));
  await supplySubscription(phone, pushes.subscription);
  await pairByLink(phone, (await server.invite()).url, "iPhone");

  await openTab(phone, "Settings");
  await sees(phone, "Paired devices");
  await button(phone, "Turn on notifications").tap();
  await phone.getByRole("switch", { name: "When a session replies" }).tap();
  await expect.poll(async () => (await status()).preferences.finished).toBe(false);
  expect(await phone.evaluate("localStorage.subscribed")).toBe((await status()).publicKey);

  await button(phone, "Send a test").tap();
  expect((await pushes.next()).payload.notification.title).toBe("Test");
  await sees(phone, /^Sent$/);
  pushes.failures.push(403);
  await button(phone, "Send a test").tap();
  await sees(phone, "answered 403");
  await checkScreen(phone, "settings");

  pushes.failures.push(410);
  await button(phone, "Send a test").tap();
  await sees(phone, /^Dropped$/);
  await button(phone, "Turn on notifications").waitFor();
  expect((await status()).endpoint).toBeNull();
  await setHidden(phone, true);
  await setHidden(phone, false);
  await expect.poll(async () => (await status()).endpoint).toBe(pushes.subscription.endpoint);

  await button(phone, "Turn off").tap();
  await button(phone, "Turn on notifications").waitFor();
  expect((await status()).endpoint).toBeNull();

  const unreadable = await deliverPush(phone, "not json");
  expect(unreadable.title).toBe("pocketdeck");
  await unreadable.tap();
  await phone.waitForURL(/\/inbox$/);
});
