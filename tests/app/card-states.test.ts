import { expect, test } from "vitest";
import { Item } from "../../shared/inbox/contract.ts";
import { PROTOCOL_VERSION } from "../../shared/platform/limits.ts";
import { describeEnding } from "../../web/features/inbox/outcome.ts";
import { checkScreen, sees, startBrowser } from "../support/browser.ts";
import { testSandbox } from "../support/deck.ts";
import { startServer } from "../support/server.ts";

const fields = [{ name: "title", value: "Fix\u001B[2K it" }];
const item = (id: string, more = {}) =>
  Item.parse({
    id,
    kind: "permission",
    title: id,
    sessionId: null,
    status: "pending",
    path: "direct",
    createdAt: 0,
    endedAt: null,
    outcome: null,
    detail: {
      tool: "mcp__tracker__create",
      description: null,
      agent: null,
      account: null,
      action: { type: "fields" },
      fields,
      always: null,
    },
    ...more,
  });
const answered = (delivery: string, deviceId = "me") => ({
  status: "answered",
  outcome: { answer: { decision: "allow" }, deviceId, deviceName: "iPad", delivery },
});

test.each([
  [answered("taken"), "allow", "good", "Allowed: Claude Code took your answer."],
  [answered("sending"), "allow", "neutral", "Sending…"],
  [answered("unconfirmed"), "allow", "waiting", "Allowed, not confirmed"],
  [answered("taken"), "deny", "waiting", "Allowed: Your first answer had already arrived."],
  [answered("taken", "other"), "deny", "waiting", "Allowed on iPad: Your answer was not used."],
  [answered("taken", "rule"), undefined, "neutral", "Allowed by a rule"],
  [answered("taken", "other"), undefined, "neutral", "Allowed on iPad: Another device answered."],
  [
    { status: "answered-elsewhere" },
    "allow",
    "waiting",
    "Answered in the terminal: Your answer was not used.",
  ],
  [{ status: "gone" }, "allow", "waiting", "This request is gone: Your answer was not used."],
] as const)("an ending is told truly: %#", (end, decision, tone, words) => {
  const ending = describeEnding(item("a", end), "Claude Code", "me", decision && { decision });
  expect(ending?.tone).toBe(tone);
  expect(`${ending?.title}: ${ending?.detail}`).toContain(words);
});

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
  const buttons = (name: string) => card(name).getByRole("button").allInnerTexts();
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
  await expect.poll(() => answers).toEqual([`${server.url}/api/inbox/screen/answer`]);
});
