import { existsSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createSandbox, type Sandbox } from "../../support/sandbox.ts";
import { type Client, startServer } from "../../support/server.ts";
import { startStandIn } from "./stand-in.ts";

const COMMAND = "item/commandExecution/requestApproval";

let sandbox: Sandbox;
let phone: Client;
let codex: Awaited<ReturnType<typeof startStandIn>>;
beforeAll(async () => {
  sandbox = await createSandbox();
  phone = await (await startServer(sandbox)).pair();
});
afterAll(() => sandbox.dispose());

const setStatus = (type: string, ...activeFlags: string[]) =>
  codex.notify("thread/status/changed", { status: { type, activeFlags } });
const stored = async ({ id }) => (await phone.get(`/api/inbox/${id}`)).body.item;

test("without Codex nothing of it shows or is made, and one that comes later is found", async () => {
  const { body } = await phone.post("/api/rules", { effect: "deny", tool: "Bash", pattern: "rm -rf" });
  expect(JSON.stringify(body)).not.toContain("Codex");
  expect([await phone.sessions(), existsSync(sandbox.codexDir)]).toEqual([[], false]);
  codex = await startStandIn(sandbox);
  await phone.session({ agent: "codex", state: "working" });
});

test("nonsense is ignored, and a request that is not known is left to the terminal, with a card that says so", async () => {
  for (const text of ["", "{", "null", '{"method":7}', '{"method":"turn/completed","params":[]}'])
    codex.sendText(text);
  setStatus("active", "waitingOnApproval");
  codex.ask(1, "item/tool/call", {});
  codex.ask(2, "item/future/requestApproval", {});
  const item = await phone.item();
  expect(await phone.inbox()).toMatchObject([{ path: "none", title: "Codex asks in its terminal" }]);
  expect((await phone.answer(item, { decision: "allow" })).body.error.code).toBe("needs_terminal");
  codex.notify("serverRequest/resolved", { requestId: 2 });
  await phone.session({ state: "waiting", reason: "Waiting in the terminal" });
  expect(codex.answers).toEqual([]);
  setStatus("active");
});

test("an answer that the desk's beat by a moment is not claimed", async () => {
  codex.ask(3, COMMAND, { itemId: "call", command: "make" });
  codex.onAnswer = () => {
    codex.notify("serverRequest/resolved", { requestId: 3 });
    codex.notify("item/completed", { item: { type: "commandExecution", id: "call", status: "declined" } });
  };
  const item = await phone.item("make");
  await phone.answer(item, { decision: "allow" });
  await expect.poll(async () => (await stored(item)).status).toBe("answered-elsewhere");
});

test("an answer that Codex gives no sign of is not confirmed, and is never sent again", async () => {
  codex.onAnswer = () => {};
  codex.ask(4, COMMAND, { command: "make silence" });
  const item = await phone.item("silence");
  for (const _ of ["sent", "repeated"])
    expect((await phone.answer(item, { decision: "allow" })).body.item.outcome.delivery).toBe("unconfirmed");
  expect(codex.answers.filter(({ id }) => id === 4)).toHaveLength(1);
});

test("a deny holds for a command that is too large for a card", async () => {
  codex.ask(5, COMMAND, { command: "rm -rf x", reason: "x".repeat(3_000_000) });
  await expect.poll(() => codex.answers.at(-1)).toEqual({ id: 5, result: { decision: "decline" } });
});

test("a deny holds for a command whose choices are not known", async () => {
  codex.ask(6, COMMAND, { command: "rm -rf x", availableDecisions: ["acceptForever"] });
  await expect.poll(() => codex.answers.at(-1)).toEqual({ id: 6, result: { decision: "decline" } });
});

test("input that was denied stays denied when the command that it was for ends well", async () => {
  const input = { kind: "writeStdin", itemId: "shell", approvalId: "input" };
  codex.ask(7, COMMAND, { ...input, command: "write_stdin --session-id 1 yes" });
  codex.onAnswer = () => codex.notify("serverRequest/resolved", { requestId: 7 });
  const item = await phone.item("yes");
  await phone.answer(item, { decision: "deny" });
  codex.notify("item/completed", { item: { type: "commandExecution", id: "shell", status: "completed" } });
  // A thread's news is applied in order, so this card shows that the end has been heard.
  codex.ask(8, COMMAND, { command: "make later" });
  await phone.item("later");
  codex.notify("serverRequest/resolved", { requestId: 8 });
  expect(await stored(item)).toMatchObject({ status: "answered", outcome: { delivery: "taken" } });
});

test("a state or a version that is not known is said to be, and the session recovers", async () => {
  setStatus("dreaming");
  expect((await phone.session({ state: "error" })).reason).toContain("a state that is not understood");
  setStatus("active");
  const { id } = await phone.session({ state: "working" });

  const known = codex.results["thread/loaded/list"];
  codex.results["thread/loaded/list"] = { threads: [] };
  codex.hangUp();
  await phone.session({ id, reason: "This version of Codex is not understood. Use its terminal" });
  codex.results["thread/loaded/list"] = known;
  await phone.session({ id, state: "working" });
});
