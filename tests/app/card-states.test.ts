import { expect, test } from "vitest";
import { PROTOCOL_VERSION } from "../../shared/platform/limits.ts";
import { checkScreen, sees, startBrowser } from "../support/browser.ts";
import { testSandbox } from "../support/deck.ts";
import { startServer } from "../support/server.ts";
import { answered, item } from "./items.ts";

test("a card's controls follow its path, and a card that has just moved takes no tap", async () => {
  const [server, browser] = await Promise.all([startServer(await testSandbox()), startBrowser()]);
  const page = await browser.paired(server);
  const inbox = ["direct", "screen", "none"].map((path) => item(path, { path }));
  const answers: string[] = [];
  page.on("request", (request) => request.method() === "POST" && answers.push(request.url()));
  let send = (_message: object) => {};
  let seq = 0;
  await page.routeWebSocket("**/api/link", (socket) => {
    send = (message) => socket.send(JSON.stringify({ seq, now: 0, ...message }));
    socket.onMessage(() => send({ type: "pong" }));
    send({ type: "snapshot", protocol: PROTOCOL_VERSION, build: "b", state: { inbox } });
  });
  await page.goto(`${server.url}/inbox`);
  const card = (name: string) => page.getByRole("article", { name });
  const buttons = (name: string) => card(name).locator(".card-controls").getByRole("button").allInnerTexts();
  await sees(card("direct"), "FixU+001B[2K it");
  expect(await buttons("direct")).toEqual(["Deny", "Allow", "Deny with a reason…"]);
  expect(await buttons("screen")).toEqual(["Deny", "Allow"]);
  expect(await buttons("none")).toEqual([]);
  await sees(card("none"), "Open the terminal");
  const allow = card("screen").getByRole("button", { name: "Allow" });
  await allow.tap({ trial: true });
  await checkScreen(page, "card-paths");

  // The card above shrinks, and a finger lands in that same instant.
  await allow.evaluate((target) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(".card.ended")) return;
      observer.disconnect();
      target.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
      target.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  send({ type: "put", seq: ++seq, collection: "inbox", value: item("direct", answered("unconfirmed")) });
  await sees(card("direct"), "not confirmed");
  await allow.tap({ trial: true });
  expect(answers).toEqual([]);
  await allow.tap();
  await expect.poll(() => answers).toEqual([expect.stringMatching(/\/api\/inbox\/screen\/answer$/)]);
});
