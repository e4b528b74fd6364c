// Turns that end while the server hears nothing are told once, on the real CLIs.
import { expect, test } from "vitest";
import { BACKLOG_MS } from "../../shared/agents/limits.ts";
import { TURN_SETTLE_MS } from "../../shared/inbox/limits.ts";
import { MANUAL, type Pane, startClaude } from "../support/claude.ts";
import { atRest, startCodex } from "../support/codex.ts";
import { testSandbox } from "../support/deck.ts";
import { startPushService } from "../support/push-service.ts";
import { startServer } from "../support/server.ts";
import { sleep } from "../support/wait.ts";

const TASK = "Tidy up";
const PLAN = { text: "<proposed_plan>\n# Sort\n- Sort the files\n</proposed_plan>" };

/** By then a server that has just started has told all that it is going to. */
const CAUGHT_UP_MS = BACKLOG_MS + 2 * TURN_SETTLE_MS;

async function start({ codex }: { codex: boolean }) {
  const sandbox = await testSandbox({ codex });
  const pushes = (await startPushService(sandbox)).subscribe();
  if (!codex) await sandbox.pocketdeck("hooks", "install");
  const server = await startServer(sandbox);
  const phone = await server.pair();
  await phone.post("/api/push/subscription", pushes.subscription);
  return {
    sandbox,
    phone,
    pushes,
    async frozen<T>(work: () => Promise<T>) {
      process.kill(server.pid(), "SIGSTOP");
      return work().finally(() => process.kill(server.pid(), "SIGCONT"));
    },
    async down<T>(work?: () => Promise<T>) {
      await server.stop();
      return Promise.resolve(work?.()).finally(() => server.start());
    },
  };
}

async function shows(starting: Promise<Pane>, text: string) {
  const pane = await starting;
  await pane.sees(text);
  return pane;
}

test("the first Codex's turn gets its reply, though it ends before its new app server is found", async () => {
  const { sandbox, phone, pushes, frozen } = await start({ codex: true });
  await sandbox.run("git", ["init"], { cwd: sandbox.project });
  sandbox.model.script(TASK, { text: "Keep both?" });
  await frozen(() => shows(startCodex(sandbox, { args: [TASK] }), "Worked for"));
  expect((await pushes.next()).text).toContain("Keep both?");
  // What the repo held before the turn is not known, so the card does not say that nothing changed.
  const { sessionId, detail } = await phone.reply("Keep both?");
  expect(detail.changes).toBeNull();
  await phone.session({ id: sessionId, title: TASK, reason: "Finished" });
});

test("a Codex that ran while the server was down gets its reply, and not again once it is resumed", async () => {
  const { sandbox, phone, pushes, down } = await start({ codex: true });
  sandbox.model.script(TASK, { text: "Keep both?" });
  const pane = await down(() => shows(startCodex(sandbox, { args: [TASK] }), "Worked for"));
  const { sessionId } = await phone.reply("Keep both?");
  await pushes.next();

  await pane.press("C-d");
  await phone.session({ id: sessionId, state: "ended" });
  const [{ id }] = (await phone.get("/api/conversations")).body.conversations;
  const resumed = await down(() => shows(startCodex(sandbox, { args: ["resume", id] }), "Keep both?"));
  await phone.session({ pane: resumed.id, reason: "Finished" });
  await sleep(CAUGHT_UP_MS);
  expect([await phone.replies(), pushes.received.length]).toEqual([[], 1]);
});

test("a plan that Codex ends with while the server is down is a card, once", async () => {
  const { sandbox, phone, pushes, down } = await start({ codex: true });
  const pane = await startCodex(sandbox, { args: ["Look around"] });
  const { sessionId } = await phone.reply();
  await pushes.next();
  expect((await phone.post(`/api/sessions/${sessionId}/mode`, { mode: "plan" })).status).toBe(200);
  await pane.sees("Plan mode");
  await atRest(pane);
  sandbox.model.script(TASK, PLAN);
  await down(async () => {
    await pane.prompt(TASK);
    await pane.sees("Implement this plan?");
  });
  const { id } = await phone.item("Plan: Sort");
  expect((await pushes.next()).text).toContain("Plan: Sort");

  await down();
  await sleep(CAUGHT_UP_MS);
  expect([(await phone.inbox()).map((item) => item.id), await phone.replies()]).toEqual([[id], []]);
});

test("a Claude Code that ran while the server was down gets its reply", async () => {
  const { sandbox, phone, pushes, down } = await start({ codex: false });
  sandbox.model.script(TASK, { text: "Keep both?" });
  await down(() => shows(startClaude(sandbox, { args: [...MANUAL, TASK] }), "Keep both?"));
  await phone.reply("Keep both?");
  expect((await pushes.next()).text).toContain("Keep both?");
});

test("a Claude Code whose turn fails while the server is frozen is an error, and is pushed once", async () => {
  const { sandbox, phone, pushes, frozen, down } = await start({ codex: false });
  sandbox.model.script(TASK, { status: 400 });
  const pane = await frozen(() => shows(startClaude(sandbox, { args: [...MANUAL, TASK] }), "API Error"));
  const { reason } = await phone.session({ pane: pane.id, state: "error" });
  expect((await pushes.next()).payload.notification.body).toBe(reason);

  await down();
  await sleep(CAUGHT_UP_MS);
  expect(pushes.received).toHaveLength(1);
});
