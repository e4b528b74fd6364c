import { once } from "node:events";
import { expect, test } from "vitest";
import { DESK_DELAY_MS } from "../../../shared/inbox/push/limits.ts";
import { testSandbox } from "../../support/deck.ts";
import { fakeAgent } from "../../support/fake-agent.ts";
import { startPushService } from "../../support/push-service.ts";
import { startServer } from "../../support/server.ts";
import { sleep } from "../../support/wait.ts";

async function startSubscribed() {
  const sandbox = await testSandbox();
  const service = await startPushService(sandbox);
  await sandbox.pocketdeck("hooks", "install");
  const server = await startServer(sandbox, ["--public-url", "https://deck.example.com"]);
  const phone = await server.pair("approve");
  const inbox = service.subscribe();
  expect((await phone.post("/api/push/subscription", inbox.subscription)).status).toBe(200);
  const attempts = async () => (await phone.get("/api/push")).body.attempts.map(({ outcome }) => outcome);
  const prefer = (preferences: object) => phone.request("PATCH", "/api/push/preferences", preferences);
  return { sandbox, service, server, phone, inbox, attempts, prefer, agent: fakeAgent(sandbox) };
}

test("each device is told what it chose, in a payload that Safari shows by itself", async () => {
  const { server, phone, inbox, attempts, prefer, agent } = await startSubscribed();
  await agent.send("UserPromptSubmit", { prompt: "Ship it" });
  agent.ask("npm publish");
  const item = await phone.item();
  const first = await inbox.next();
  const navigate = expect.stringContaining(`https://deck.example.com/inbox/${item.id}#card=`);
  expect(first.payload).toMatchObject({
    web_push: 8030,
    app_badge: 1,
    notification: { title: "Ship it", body: "Bash: npm publish", navigate, app_badge: 1 },
  });
  await prefer({ finished: false });
  await agent.send("Stop", { last_assistant_message: "Published." });
  await phone.reply();
  await expect.poll(attempts).toEqual(["skipped", "sent"]);
  expect(inbox.received).toHaveLength(1);

  await prefer({ finished: true });
  await agent.send("UserPromptSubmit", { prompt: "Again" });
  await agent.send("SubagentStop", { agent_id: "a1" });
  await sleep(2500);
  expect(inbox.received).toHaveLength(1);
  await agent.send("Stop");
  expect((await inbox.next()).payload.notification.body).toBe("Finished");

  await prefer({ hideDetails: true });
  await agent.send("StopFailure", { error: "rate_limit" });
  const hidden = await inbox.next();
  expect(hidden.payload.notification).toMatchObject({ title: "pocketdeck", body: "A session has failed." });
  expect(hidden.authorization).toBe(first.authorization);

  await prefer({ hideDetails: false });
  await server.pair("view", "Wall");
  expect((await inbox.next()).payload.notification.body).toBe("Wall (view)");
});

test("many replies are one push and stand below a request, whose credential is masked", async () => {
  const { sandbox, phone, inbox, agent } = await startSubscribed();
  const others = ["One?", "Two?", "Three?"].map((text) => ({ text, ...fakeAgent(sandbox) }));
  for (const { send } of others) await send("UserPromptSubmit", { prompt: "Go" });
  await Promise.all(others.map(({ send, text }) => send("Stop", { last_assistant_message: text })));
  const { title, body, navigate } = (await inbox.next()).payload.notification;
  expect([title, navigate]).toEqual(["3 sessions have replied", "https://deck.example.com/inbox"]);
  expect(body.split("\n").sort()).toEqual(["Go: One?", "Go: Three?", "Go: Two?"]);

  const command = `GITHUB_TOKEN=ghp_${"a1B2".repeat(9)} gh release create v1`;
  await agent.send("UserPromptSubmit", { prompt: command });
  agent.ask(command);
  const masked = "GITHUB_TOKEN=••• gh release create v1";
  expect((await inbox.next()).payload.notification).toMatchObject({ title: masked, body: `Bash: ${masked}` });
  const { items } = (await phone.get("/api/inbox")).body;
  expect(items.map(({ kind }) => kind)).toEqual(["permission", "reply", "reply", "reply"]);
  expect(items[0].detail.action.command).toBe(command);
  await expect
    .poll(async () => (await phone.get("/api/push")).body.attempts[0].title)
    .toBe(`${masked}: Bash: ${masked}`);
});

test("a failing service is retried and explained, and only a dead subscription is dropped", async () => {
  const { server, phone, inbox, attempts, agent } = await startSubscribed();
  inbox.failures.push(429);
  agent.ask("ls");
  await inbox.next();
  await expect.poll(attempts).toEqual(["sent", "retrying"]);

  await server.stop("SIGKILL");
  await server.start();
  await sleep(2500);
  expect(inbox.received).toHaveLength(1);

  const sendTest = async (status: number) => {
    inbox.failures.push(status);
    return (await phone.post("/api/push/test")).body;
  };
  for (const status of [403, 500]) {
    const {
      endpoint,
      attempts: [last],
    } = await sendTest(status);
    expect(endpoint).toBe(inbox.subscription.endpoint);
    expect(last).toMatchObject({ outcome: "failed", explanation: expect.stringContaining(String(status)) });
  }
  expect((await sendTest(410)).endpoint).toBeNull();
  expect((await phone.post("/api/push/test")).body.error.code).toBe("not_subscribed");

  const badKeys = { ...inbox.subscription, keys: { p256dh: "AAAA", auth: "AAAA" } };
  expect((await phone.post("/api/push/subscription", badKeys)).status).toBe(400);
});

test("input at the desk delays a push by 30 s; a page that is merely open does not", async () => {
  const { server, phone, inbox, attempts, agent } = await startSubscribed();
  const desktop = await server.pair();
  await inbox.next();
  const page = desktop.socket("/api/link");
  await once(page, "message");
  agent.ask("echo away");
  expect((await inbox.next()).payload.notification.body).toBe("Bash: echo away");

  page.send(JSON.stringify({ type: "presence", atDesk: true }));
  // The pong comes once the server has read what was sent before.
  page.ping();
  await once(page, "pong");
  agent.ask("echo answered");
  const answered = await phone.item("echo answered");
  agent.ask("echo left");
  const left = await phone.item("echo left");
  await desktop.answer(answered, { decision: "allow" });
  const late = await inbox.next(2 * DESK_DELAY_MS);
  expect(late.payload.notification.body).toBe("Bash: echo left");
  expect(late.at - left.createdAt).toBeGreaterThan(DESK_DELAY_MS - 50);
  await expect.poll(attempts).toEqual(["sent", "skipped", "sent", "sent"]);

  await desktop.request("DELETE", `/api/devices/${phone.id}`);
  await server.pair();
  await sleep(500);
  expect(inbox.received).toHaveLength(3);
});
