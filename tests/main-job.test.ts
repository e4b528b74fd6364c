import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, openTab, pairByLink, sees, startBrowser } from "./support/browser.ts";
import { deliverPush, supplySubscription } from "./support/browser-push.ts";
import { startClaude } from "./support/claude.ts";
import { testSandbox } from "./support/deck.ts";
import { bash } from "./support/model.ts";
import { startPushService } from "./support/push-service.ts";
import { startBehindProxy } from "./support/tls-proxy.ts";

test("a real prompt reaches the phone as a push, and a tap on Allow runs the command", async () => {
  const sandbox = await testSandbox();
  const made = join(sandbox.project, "approved.txt");
  sandbox.model.script(
    "Leave a marker",
    bash("touch approved.txt", { description: "Create the marker file" }),
  );
  const pushes = (await startPushService(sandbox)).subscribe();
  const { proxy, server } = await startBehindProxy(sandbox);
  const [claude, browser] = await Promise.all([startClaude(sandbox), startBrowser()]);

  const phone = await browser.open("phone", { installed: true });
  await supplySubscription(phone, pushes.subscription);
  await pairByLink(phone, (await server.invite()).url, "iPhone");
  await button(phone, "Turn on notifications").tap();
  await button(phone, "Turn on notifications").waitFor({ state: "hidden" });

  await claude.prompt("Leave a marker");
  const push = await pushes.next();
  expect(push.payload.notification.navigate).toMatch(`${proxy.url}/inbox/`);
  expect(push.payload.app_badge).toBe(1);

  const notification = await deliverPush(phone, push.text);
  expect(notification.body).toContain("touch approved.txt");
  await notification.tap();
  await phone.waitForURL(push.payload.notification.navigate);
  const card = phone.getByRole("article");
  expect(await card.locator("pre").first().innerText()).toBe("touch approved.txt");
  await expect.poll(() => phone.title()).toBe("(1) Waiting: Leave a marker · pocketdeck");
  await button(card, "Allow").tap({ trial: true });
  await checkScreen(phone, "card");
  expect(existsSync(made)).toBe(false);

  await button(card, "Allow").tap();
  await sees(card, "Claude Code took your answer.");
  await expect.poll(() => existsSync(made)).toBe(true);
  await checkScreen(phone, "card-taken");

  await openTab(phone, "Sessions");
  await sees(phone.getByRole("listitem"), /^Idle$/);
  expect(await phone.title()).toBe("Idle: Leave a marker · pocketdeck");
});
