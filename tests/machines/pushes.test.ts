import { createHash } from "node:crypto";
import { once } from "node:events";
import { inflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { spellContent } from "../../shared/inbox/shown.ts";
import { testSandbox } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { startMachines } from "../support/machines.ts";
import { liveState, startOutsideTmux } from "../support/outside-tmux.ts";
import { startPushService } from "../support/push-service.ts";
import { sleep, until } from "../support/wait.ts";

async function startSubscribed() {
  const homeSandbox = await testSandbox();
  const pushes = (await startPushService(homeSandbox)).subscribe();
  const { home, far } = await startMachines({ sandbox: async (at) => (at ? testSandbox() : homeSandbox) });
  await home.phone.post("/api/push/subscription", pushes.subscription);
  const attempts = async () => (await home.phone.get("/api/push")).body.attempts;
  const bodies = () => pushes.received.map(({ payload }) => payload.notification.body);
  return { home, far: far[0], phone: home.phone, pushes, attempts, bodies };
}

test("a machine's items are pushed by the home, each once, through cuts and kills at either end", async () => {
  const { home, far, phone, pushes, attempts, bodies } = await startSubscribed();
  const ask = (command: string) => startOutsideTmux(far.sandbox).ask("Bash", { command });

  const first = await ask(`GITHUB_TOKEN=ghp_${"a1B2".repeat(9)} gh release create`);
  const { notification } = (await pushes.next()).payload;
  const item = await phone.item();
  expect(notification).toMatchObject({
    title: expect.stringMatching(/^far1 · /),
    body: "Bash: GITHUB_TOKEN=••• gh release create",
    tag: `/inbox/${item.id}`,
    app_badge: 1,
  });
  // The card in the link is the owner's own, so it can be answered before anything has loaded.
  const card = JSON.parse(
    String(inflateRawSync(Buffer.from(notification.navigate.split("#card=")[1], "base64url"))),
  );
  expect(card.item).toMatchObject({ sessionId: item.sessionId, detail: item.detail });
  const shown = createHash("sha256").update(spellContent(card.item, card.session)).digest("base64url");
  expect((await phone.answer(item, { decision: "allow", shown })).status).toBe(200);
  expect(await first.printed).toContain('"allow"');

  // One that ends while the link is down is never pushed. One that waits is, even if its machine restarts.
  far.link.cut();
  await far.is("down");
  const desk = await far.server.pair("approve", "Desk");
  await ask("echo brief");
  await desk.answer(await desk.item("brief"), { decision: "deny" });
  const replier = startOutsideTmux(far.sandbox);
  await replier.send("UserPromptSubmit", { prompt: "Go" });
  await replier.send("Stop", { last_assistant_message: "Shall I merge?" });
  replier.report("idle");
  await desk.reply();
  await far.server.stop("SIGKILL");
  await far.server.start();
  far.link.heal();
  await until(() => bodies().includes("Shall I merge?"));

  // The push service is down when the home is killed.
  pushes.failures.push(...Array(100).fill(503));
  await ask("echo later");
  await until(async () => (await attempts()).some(({ title }) => title.includes("later")));
  await home.server.stop("SIGKILL");
  pushes.failures.length = 0;
  await home.server.start();
  await until(async () =>
    (await attempts()).some((one) => one.title.includes("later") && one.outcome === "sent"),
  );

  for (const { server } of [far, home]) {
    await server.stop("SIGKILL");
    await server.start();
  }
  await far.is("up");
  // A retry stops once the item has ended.
  await sleep(3000);
  pushes.failures.push(...Array(100).fill(503));
  await ask("echo withdrawn");
  await until(async () => (await attempts()).some(({ title }) => title.includes("withdrawn")));
  await phone.answer(await phone.item("withdrawn"), { decision: "deny" });
  await until(async () => (await attempts())[0].explanation === "It had ended before the next try.");
  expect(bodies().slice(1).sort()).toEqual(["Bash: echo later", "Desk (approve)", "Shall I merge?"]);
});

test("a page at the home that watches a machine's session, or is in use, counts there as its own does", async () => {
  const { far, phone, pushes, bodies } = await startSubscribed();
  const agent = fakeAgent(far.sandbox);
  await agent.send("UserPromptSubmit", { prompt: "Go" });
  const { id } = await phone.session({ machine: "far1" });
  const page = phone.socket("/api/link");
  await once(page, "message");
  const report = (message: object) => page.send(JSON.stringify(message));
  const touching = setInterval(report, 100, { type: "attention", sessionId: id });
  await agent.send("Stop", { last_assistant_message: "Watched." });
  await phone.session({ id, state: "idle" });
  await sleep(3000);
  clearInterval(touching);
  expect((await liveState(phone)).inbox).toEqual([]);

  report({ type: "attention", sessionId: null });
  await agent.send("UserPromptSubmit", { prompt: "Again" });
  await agent.send("Stop", { last_assistant_message: "Not watched." });
  await pushes.next();

  report({ type: "presence", atDesk: true });
  // The home has read that by its pong, and a call to the machine then follows it over the link.
  page.ping();
  await once(page, "pong");
  await phone.get("/api/sessions?machine=far1");
  await agent.send("UserPromptSubmit", { prompt: "Once more" });
  agent.ask("echo at the desk");
  await phone.item();
  await sleep(2500);
  expect(bodies()).toEqual(["Not watched."]);
  page.terminate();
});
