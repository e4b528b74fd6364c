import { expect, test } from "vitest";
import { createRepo, sessionIn } from "../repo/fixture.ts";
import {
  button,
  checkScreen,
  openTab,
  pairByLink,
  sees,
  setHidden,
  startBrowser,
} from "../support/browser.ts";
import { supplySubscription } from "../support/browser-push.ts";
import { testSandbox } from "../support/deck.ts";
import { startPushService } from "../support/push-service.ts";
import { startBehindProxy } from "../support/tls-proxy.ts";

/** A Home Screen app on iOS 17, which is what the phone's user agent says. */
const QUIRKS = `{
  Object.defineProperty(Notification, "permission", { get: () => "default" });
  PushManager.prototype.permissionState = async () => localStorage.pushPermission ?? "granted";
  for (const type of ["beforeunload", "pagehide"])
    addEventListener(type, (event) => event.stopImmediatePropagation(), { capture: true });
  navigator.wakeLock.request = async () => ({ released: false, release() {} });
}`;

test("a Home Screen app keeps its subscription and its drafts, and says that the glance will dim", async () => {
  const sandbox = await testSandbox();
  const pushes = (await startPushService(sandbox)).subscribe();
  const [{ server }, browser, repo] = await Promise.all([
    startBehindProxy(sandbox),
    startBrowser({ serviceWorker: true }),
    createRepo(sandbox, { "a.txt": "one\n" }),
  ]);
  const phone = await browser.open("phone", { installed: true });
  await supplySubscription(phone, pushes.subscription);
  await phone.addInitScript(QUIRKS);
  await pairByLink(phone, (await server.invite()).url, "iPhone");
  const go = (path: string) => phone.goto(new URL(path, phone.url()).href);
  const endpoint = () => phone.evaluate(async () => (await (await fetch("/api/push")).json()).endpoint);

  await openTab(phone, "Settings");
  await button(phone, "Turn on notifications").tap();
  await button(phone, "Send a test").waitFor();
  await phone.evaluate(() => fetch("/api/push/subscription", { method: "DELETE" }));
  expect(await endpoint()).toBeNull();
  await phone.reload();
  await expect.poll(endpoint).toBe(pushes.subscription.endpoint);
  await button(phone, "Send a test").waitFor();
  await checkScreen(phone, "iphone-settings");
  await phone.evaluate("localStorage.pushPermission = 'prompt'");
  await setHidden(phone, false);
  await button(phone, "Turn on notifications").waitFor();

  await sessionIn(await server.pair(), repo.root);
  await go(`/edit?${new URLSearchParams({ root: repo.root, path: "a.txt" })}`);
  const text = phone.locator(".cm-content");
  await sees(text, "one");
  await text.tap();
  // The app is frozen before any timer of the last keys has run, and then ended.
  await phone.evaluate("window.setTimeout = () => 1");
  await phone.keyboard.insertText("typed last");
  await sees(phone, "Unsaved edits");
  await setHidden(phone, true);
  await phone.reload();
  await sees(text, "typed last");

  await phone.evaluate(() => {
    for (let size = 2 ** 22, at = 0; size >= 1; at++) {
      try {
        localStorage.setItem(`filler${at}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await text.tap();
  await phone.keyboard.insertText("more than there is room for");
  await sees(phone.getByRole("alert"), "no room to keep what you typed");
  await checkScreen(phone, "iphone-no-room");
  await button(phone, "Save").tap();
  await phone.getByText("no room to keep").waitFor({ state: "detached" });
  expect(repo.read("a.txt")).toContain("more than there is room for");

  await go("/glance");
  await sees(phone, "The screen will dim");
  await checkScreen(phone, "iphone-glance");
});
