import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WATCH_MS } from "../shared/inbox/limits.ts";
import { button, checkScreen, openTab, pairByLink, SIZES, sees, startBrowser } from "./support/browser.ts";
import { deliverPush, supplySubscription } from "./support/browser-push.ts";
import { startClaude } from "./support/claude.ts";
import { testSandbox } from "./support/deck.ts";
import { bash, textOf, tool } from "./support/model.ts";
import { startPushService } from "./support/push-service.ts";
import { openTerminal } from "./support/terminal.ts";
import { startBehindProxy } from "./support/tls-proxy.ts";

async function openSubscribedPhone(browser, server, subscription) {
  const phone = await browser.open("phone", { installed: true });
  await supplySubscription(phone, subscription);
  await pairByLink(phone, (await server.invite()).url, "iPhone");
  await button(phone, "Turn on notifications").tap();
  await button(phone, "Turn on notifications").waitFor({ state: "hidden" });
  return phone;
}

test("with every setting at its default, a question in a plain terminal is pushed, and answered from the phone", async () => {
  const sandbox = await testSandbox();
  const question = "Should I delete the old one, or keep both?";
  const steps = Array.from(
    { length: 80 },
    (_, at) => `- Case ${at + 1} now goes through \`parse()\`, and its test passes.`,
  );
  const text = `## The new parser\n\n${steps.join("\n")}\n\nNothing calls the **old parser** now. ${question}`;
  const write = tool("Write", { file_path: join(sandbox.project, "parser.js"), content: "export {};\n" });
  sandbox.model.script("Rewrite the parser", write, { text });
  await sandbox.run("git", ["init"], { cwd: sandbox.project });
  const pushes = (await startPushService(sandbox)).subscribe();
  const { server } = await startBehindProxy(sandbox);
  const terminal = openTerminal(sandbox, ["sh"]);
  terminal.type("claude\r");
  const [browser] = await Promise.all([startBrowser({ serviceWorker: true }), terminal.sees("auto mode on")]);

  const phone = await openSubscribedPhone(browser, server, pushes.subscription);

  terminal.type("Rewrite the parser");
  await terminal.sees("Rewrite the parser");
  terminal.type("\r");
  const notification = await deliverPush(phone, (await pushes.next(3 * WATCH_MS)).text);
  expect(notification.body.slice(-question.length)).toBe(question);
  await notification.tap();
  const card = phone.getByRole("article");
  await card.getByRole("heading", { name: "The new parser" }).waitFor();
  await sees(card, "parser.js");
  await sees(card, "Answering moves this session from its terminal into tmux.");
  await expect.poll(() => phone.evaluate(() => document.activeElement?.ariaLabel)).toBe("Your answer");
  const answer = "둘 다 남겨 주세요. 예전 것은 다음 주에 지울게요.";
  await phone.keyboard.insertText(answer);
  for (const size of ["desktop", "tablet", "phone"] as const) {
    await phone.setViewportSize(SIZES[size].viewport);
    await checkScreen(phone, `reply-${size}`);
  }

  await button(card, "Send").tap();
  await sees(card, "Claude Code took your answer.");
  const lastMessages = () =>
    sandbox.model.requests
      .findLast(({ tools }) => tools?.length)
      .messages.filter(({ role }) => role !== "system")
      .slice(-2)
      .map((message) => [
        message.role,
        textOf(message)
          .replace(/<system-reminder>.*?<\/system-reminder>/gs, "")
          .trim(),
      ]);
  await expect.poll(lastMessages).toEqual([
    ["assistant", text],
    ["user", answer],
  ]);
  await checkScreen(phone, "reply-sent");
  expect((await pushes.next()).payload.notification.body).toBe("Done.");
});

test("a real prompt reaches the phone as a push, and a tap on Allow runs the command", async () => {
  const sandbox = await testSandbox();
  const made = join(sandbox.project, "approved.txt");
  sandbox.model.script(
    "Leave a marker",
    bash("touch approved.txt", { description: "Create the marker file" }),
  );
  const pushes = (await startPushService(sandbox)).subscribe();
  const { proxy, server } = await startBehindProxy(sandbox);
  const [claude, browser] = await Promise.all([startClaude(sandbox), startBrowser({ serviceWorker: true })]);

  const phone = await openSubscribedPhone(browser, server, pushes.subscription);

  await claude.prompt("Leave a marker");
  const push = await pushes.next();
  expect(push.payload.notification.navigate).toMatch(`${proxy.url}/inbox/`);
  expect(push.payload.app_badge).toBe(1);

  const notification = await deliverPush(phone, push.text);
  expect(notification.body).toContain("touch approved.txt");
  await notification.tap();
  await phone.waitForURL(push.payload.notification.navigate.split("#")[0]);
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
  await expect.poll(() => phone.title()).toBe("(1) Idle: Leave a marker · pocketdeck");
});
