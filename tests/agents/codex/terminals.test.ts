// Which terminal shows which thread, on the real Codex.
import { basename } from "node:path";
import { expect, test } from "vitest";
import { OWN_RESUME_MS } from "../../../server/agents/codex/threads/threads.ts";
import { ECHO_SERVER, previewsPath } from "../../sessions/previews/support.ts";
import { type Pane, paneAt, startPane } from "../../support/claude.ts";
import { atRest, codexPane, startCodex, startPlainCodex } from "../../support/codex.ts";
import { startDeck, testSandbox } from "../../support/deck.ts";
import { bash, textOf } from "../../support/model.ts";
import { sparePort } from "../../support/port.ts";
import { type Client, startServer } from "../../support/server.ts";
import { sleep, until } from "../../support/wait.ts";

const liveOnes = async (phone: Client) => (await phone.sessions()).filter(({ state }) => state !== "ended");

test("each terminal in one folder is listed once, with its own thread, until it closes", async () => {
  const sandbox = await testSandbox({ codex: true });
  const early = await startCodex(sandbox);
  await early.prompt("The first task");
  await early.sees("Worked for");
  await early.prompt("/clear");
  await until(async () => !(await early.screen()).includes("Done."));
  await early.prompt("The second task");
  await early.sees("Done.");

  // Codex still has both of that terminal's threads loaded.
  const server = await startServer(sandbox);
  const phone = await server.pair();
  const first = await phone.session({ pane: early.id, title: "The second task", agentMark: "Codex" });
  const [late, plain] = await Promise.all([startCodex(sandbox), startPlainCodex(sandbox)]);
  const second = await phone.session({ pane: late.id, agent: "codex", mode: null });
  const third = await phone.session({ pane: null, agent: "codex", takesPrompts: true });
  for (const [{ id }, text] of [
    [second, "For the pane"],
    [third, "For the plain terminal"],
  ] as const) {
    expect((await phone.post(`/api/sessions/${id}/prompt`, { id, text })).status).toBe(200);
    await phone.session({ id, title: text, reason: "Finished" });
  }
  await late.sees("For the pane");
  expect((await phone.get(`/api/sessions/${second.id}/screen`)).body.text).toContain("For the pane");
  expect(await phone.sessions()).toHaveLength(3);

  // A new thread in a terminal is the same session.
  await late.sees("Worked for");
  await late.prompt("/clear");
  await phone.session({ id: second.id, title: basename(sandbox.project), pane: late.id });
  await late.prompt("Something else");
  await phone.session({ id: second.id, title: "Something else", reason: "Finished" });
  await atRest(late);
  await late.prompt("/rename 새 이름");
  await phone.session({ id: second.id, title: "새 이름" });

  // So is an earlier one that it goes back to, though Codex never unloaded that.
  const idOf = async (search: string) =>
    (await phone.get(`/api/conversations?search=${search}`)).body.conversations[0].id;
  // Any sooner, it would be taken for the echo of the server's own resume of that thread.
  await sleep(OWN_RESUME_MS);
  await late.prompt(`/resume ${await idOf("For the pane")}`);
  await phone.session({ id: second.id, title: "For the pane", state: "idle" });

  process.kill(plain.pid, "SIGTERM");
  await phone.session({ id: third.id, state: "ended", takesPrompts: false });
  await server.stop();
  await server.start();
  // The mode is not stored, so it shows that the server has found the thread again.
  await until(async () => (await phone.session({ id: first.id })).mode);
  expect((await phone.post(`/api/sessions/${first.id}/prompt`, { id: "again", text: "Again" })).status).toBe(
    200,
  );
  await early.sees("Again");
  await phone.session({ id: second.id, title: "For the pane", state: "idle" });
  expect((await liveOnes(phone)).map(({ id }) => id)).toEqual([first.id, second.id]);
});

test("Codex is started with a prompt, a model and a mode, in a worktree, and from a past conversation", async () => {
  const { sandbox, phone, model } = await startDeck({ codex: true });
  const { project: cwd } = sandbox;
  const choices = async (query = "") => (await phone.get(`/api/session-choices${query}`)).body;
  expect((await choices()).agents.map(({ value }) => value)).toEqual(["claude", "codex"]);

  // The prompt is also the name of a subcommand.
  const start = { cwd, agent: "Codex", prompt: "review", model: "gpt-6-sol", mode: "auto" };
  model.script("review", { text: "Nothing to mend." });
  const { id, pane } = (await phone.post("/api/sessions", start)).body.session;
  await phone.reply("Nothing to mend.");
  await phone.session({ id, pane, agent: "codex", title: "review", mode: "auto", account: sandbox.codexDir });
  expect(model.requests.find(({ tools }) => tools?.length)?.model).toBe("gpt-6-sol");
  expect((await choices("?agent=codex")).models).toContainEqual({ value: "gpt-6-sol", label: "GPT-6-Sol" });
  const refused = await phone.post("/api/sessions", { cwd, agent: "codex", mode: "acceptEdits" });
  expect([refused.status, JSON.stringify(refused.body)]).toEqual([400, expect.stringContaining("read-only")]);

  await phone.request("DELETE", `/api/sessions/${id}`);
  const { conversations } = (await phone.get("/api/conversations?search=codex")).body;
  expect(conversations).toMatchObject([{ title: "review", cwd, agentMark: "Codex", sessionId: null }]);
  const resumed = (await phone.post(`/api/conversations/${conversations[0].id}/resume`)).body.session;
  model.script("And now?", { text: "Still nothing." });
  // It is sent at once, while Codex is still starting.
  const sent = await phone.post(`/api/sessions/${resumed.id}/prompt`, { id: "more", text: "And now?" });
  expect(sent.status).toBe(200);
  await paneAt(sandbox, resumed.pane).sees("Still nothing.");
  await phone.session({ id: resumed.id, reason: "Finished" });
  expect(model.requests.findLast(({ tools }) => tools?.length)?.messages.map(textOf)).toContain(
    "Nothing to mend.",
  );

  const git = (...args: string[]) =>
    sandbox.run("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], { cwd });
  await git("init");
  await git("commit", "--allow-empty", "-m", "Start");
  model.script("Make a file", bash("touch made.txt"));
  const worktree = { cwd, branch: "side", job: "job-1", agent: "codex", prompt: "Make a file" };
  const { sessionId } = await until(async () => (await phone.post("/api/worktrees", worktree)).body.result);
  await phone.answer(await phone.item("touch made.txt"), { decision: "allow" });
  await phone.session({ id: sessionId, agent: "codex", reason: "Finished" });
  expect(JSON.stringify((await phone.get(`/api/sessions/${sessionId}/changes`)).body)).toContain("made.txt");

  const byCommand = await sandbox.pocketdeck(
    "new",
    cwd,
    "--agent",
    "codex",
    "--prompt",
    "From the CLI",
    "--json",
  );
  await phone.session({
    id: JSON.parse(byCommand.stdout).session.id,
    title: "From the CLI",
    reason: "Finished",
  });
  expect(await liveOnes(phone)).toHaveLength(3);
});

test("a side chat leaves its terminal's session on the main thread, and its request comes there", async () => {
  const { sandbox, phone, model } = await startDeck({ codex: true });
  const pane = await startCodex(sandbox);
  await pane.prompt("The main task");
  const { id } = await phone.session({ title: "The main task", reason: "Finished" });
  await pane.sees("Worked for");
  model.script("An aside", bash("touch aside"));
  await pane.prompt("/side An aside");
  const item = await phone.item("touch aside");
  expect(item).toMatchObject({ sessionId: id, detail: { agent: "Side chat" } });
  expect((await phone.answer(item, { decision: "allow" })).status).toBe(200);

  model.script("Go on", (request) => ({
    text: `Aside heard: ${JSON.stringify(request).includes("An aside")}`,
  }));
  await phone.post(`/api/sessions/${id}/prompt`, { id, text: "Go on" });
  expect((await phone.reply("Aside heard")).title).toBe("Aside heard: false");
  expect(await phone.sessions()).toMatchObject([{ id, title: "The main task" }]);
});

test("a dev server is offered to the session whose folder it is in, whichever terminal started the app server", async () => {
  const { sandbox, phone, model } = await startDeck({ codex: true });
  const cwd = sandbox.folder("shop");
  const first = await startCodex(sandbox);
  const second = await startCodex(sandbox, { cwd });
  const port = await sparePort();
  model.script("Serve it", bash(`node ${ECHO_SERVER} 127.0.0.1 ${port}`));
  await second.prompt("Serve it");
  await phone.answer(await phone.item("node"), { decision: "allow" });
  const offeredTo = async ({ id: pane }: Pane) =>
    (await phone.get(previewsPath((await phone.session({ pane })).id))).body.ports.map((one) => one.port);
  await expect.poll(() => offeredTo(second), { interval: 200 }).toEqual([port]);
  expect(await offeredTo(first)).toEqual([]);
});

test("a Codex with no thread says why, and is the same session once it has one", async () => {
  const { sandbox, phone } = await startDeck({ codex: true });
  const folder = sandbox.folder("unknown", { trust: false });
  await sandbox.run("git", ["init"], { cwd: folder });
  const asking = codexPane(await startPane(sandbox, ["codex"], folder));
  const apart = await startCodex(sandbox, { args: ["--no-daemon"] });
  await asking.sees("Trust this folder?");
  const { id } = await phone.session({ pane: asking.id, agent: "codex", state: "waiting" });
  await asking.press("Enter");
  await phone.session({ id, state: "idle" });
  expect((await phone.post(`/api/sessions/${id}/prompt`, { id, text: "Hello" })).status).toBe(200);
  await asking.sees("Hello");

  const { reason } = await phone.session({ pane: apart.id, state: "error" });
  expect(reason).toContain("not on the shared app server");
  expect(await phone.sessions()).toHaveLength(2);
});

test("without Codex, it is not offered", async () => {
  const { phone } = await startDeck();
  expect((await phone.get("/api/session-choices")).body.agents).toEqual([
    { value: "claude", label: "Claude Code" },
  ]);
  const { body } = await phone.post("/api/sessions", { cwd: "~", agent: "codex" });
  expect(JSON.stringify(body)).toContain("Install Codex");
});
