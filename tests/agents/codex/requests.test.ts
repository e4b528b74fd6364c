// What only Codex asks, and how it is steered. What every agent does is in ../contract.test.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Jimp } from "jimp";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { type AgentDeck, startAgentDeck } from "../../support/agent-deck.ts";
import { button, checkScreen, pairByLink, sees, startBrowser } from "../../support/browser.ts";
import { startCodex } from "../../support/codex.ts";
import { bash, tool } from "../../support/model.ts";
import { ROOT } from "../../support/sandbox.ts";
import { until } from "../../support/wait.ts";

const notes = {
  command: "node",
  args: [join(ROOT, "tests", "support", "mcp-server.mjs")],
  default_tools_approval_mode: "prompt",
};
const features = { default_mode_request_user_input: true, request_permissions_tool: true };

let deck: AgentDeck;
beforeAll(async () => {
  // With the sandbox and the approvals that Codex comes with.
  const codex = { sandbox_mode: undefined, approval_policy: undefined, features, mcp_servers: { notes } };
  deck = await startAgentDeck(startCodex, { codex });
});
afterAll(() => deck?.sandbox.dispose());
afterEach(async () => {
  for (const { id } of (await deck.phone.get("/api/rules")).body.rules)
    await deck.phone.request("DELETE", `/api/rules/${id}`);
});

const patch = (...lines: string[]) =>
  tool("apply_patch", { freeform: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });
const setMode = (mode: string) => deck.phone.post(`/api/sessions/${deck.id}/mode`, { mode });
const addRule = async (effect: string, tool: string, pattern = "") =>
  (await deck.phone.post("/api/rules", { effect, tool, pattern })).body.rules;

test("what Codex approves by itself raises no card, and its side thread is no session", async () => {
  await deck.play(patch("*** Add File: own.txt", "+mine"), { text: "Written unasked." });
  await deck.phone.reply("Written unasked.");
  expect(deck.made("own.txt")).toBe(true);
  expect((await deck.phone.get("/api/history")).body.prompts).toEqual([]);
  expect(await deck.phone.sessions()).toMatchObject([{ mode: "auto", state: "idle" }]);
  await until(() => deck.pushes.received.length);
  expect(deck.pushes.received.map(({ text }) => text.includes("Written unasked."))).toEqual([true]);
});

test("a command is shown as the model wrote it, and its card says that Deny stops the turn", async () => {
  const command = `touch 'a b' && echo "$HOME" \\! '\\'`;
  await deck.play(bash(command, { description: "To make a file" }));
  const item = await deck.phone.item("touch");
  expect(item.detail).toMatchObject({
    action: { command },
    description: "To make a file",
    denyStopsTurn: true,
  });
  await deck.phone.answer(item, { decision: "deny" });
  await deck.state("idle", "Interrupted");
});

test("the reason for a Deny comes before the prompts that were queued, which then go on", async () => {
  await deck.play(bash("touch refused"));
  const item = await deck.phone.item("refused");
  const queued = deck.cue({ text: "The queued one ran." });
  await deck.send(queued);
  await deck.phone.answer(item, { decision: "deny", message: "Not that file." });
  await deck.phone.reply("The queued one ran.");
  expect(deck.prompts().slice(-2)).toEqual(["Not that file.", queued]);
});

test("/compact is refused during a turn, which it would stop", async () => {
  await deck.play(bash("touch kept"));
  const item = await deck.phone.item("kept");
  expect((await deck.send("/compact")).body.error.code).toBe("prompt_refused");
  await deck.phone.answer(item, { decision: "allow" });
  await deck.state("idle", "Finished");
  expect(deck.made("kept")).toBe(true);
});

test("a question takes an option or a person's own words", async () => {
  const options = ["Red", "Blue"].map((label) => ({ label, description: `In ${label}` }));
  const questions = ["Wall", "Door"].map((id) => ({ id, header: id, question: `${id} colour?`, options }));
  await deck.play(tool("request_user_input", { questions }));
  await deck.phone.answer(await deck.phone.item("Wall colour?"), {
    answers: [{ picked: ["Blue"] }, { text: "초록" }],
  });
  await deck.state("idle", "Finished");
  expect(JSON.parse(deck.sandbox.model.toolResults().at(-1)).answers).toEqual({
    Wall: { answers: ["Blue"] },
    Door: { answers: ["초록"] },
  });
});

test("wider permissions are listed, and granted only by Allow", async () => {
  const outside = deck.sandbox.folder("outside");
  const permissions = { network: { enabled: true }, file_system: { write: [outside] } };
  for (const decision of ["deny", "allow"]) {
    await deck.play(tool("request_permissions", { reason: "To install", permissions }));
    const item = await deck.phone.item("Permissions");
    expect(item.detail.fields[0].value).toBe(`network\nwrite ${outside}`);
    await deck.phone.answer(item, { decision });
    await deck.state("idle", "Finished");
    expect(deck.sandbox.model.toolResults().at(-1).includes(outside)).toBe(decision === "allow");
  }
});

test("an MCP tool's call is a permission, and its server's form is a form", async () => {
  const requestedSchema = { type: "object", properties: { age: { type: "integer" } }, required: ["age"] };
  await deck.play(
    tool("mcp__notes.save", { title: "Plans", form: { message: "How old?", requestedSchema } }),
  );
  const call = await deck.phone.item("notes · save");
  expect(call.detail).toMatchObject({ tool: "mcp__notes__save" });
  expect(call.detail.fields).toContainEqual({ name: "title", value: "Plans" });
  await deck.phone.answer(call, { decision: "allow" });
  await deck.phone.answer(await deck.phone.item("How old?"), { values: { age: 7 } });
  await deck.state("idle", "Finished");
  expect(JSON.stringify(deck.sandbox.model.toolResults().at(-1))).toMatch(/accept.*age\W+7/);
});

test("rules answer what Codex asks, and the session and each guard say what they do not cover", async () => {
  expect((await deck.state("idle")).notCovered).toBeUndefined();
  await addRule("allow", "Bash", "touch *");
  await addRule("ask", "Bash", "touch asked");
  const rules = await addRule("deny", "Edit", "secret");
  const sentence = expect.stringMatching(/Codex.*not covered/);
  expect(rules.map(({ notCovered }) => notCovered)).toEqual([undefined, sentence, sentence]);
  expect((await deck.state("idle")).notCovered).toEqual(sentence);

  await deck.play(bash("touch by-rule"), bash("touch secret"), bash("touch asked"));
  const item = await deck.phone.item();
  expect(item).toMatchObject({ title: "Bash: touch asked", detail: { always: null } });
  expect(item.detail.reason).toContain("touch asked");
  expect([deck.made("by-rule"), deck.made("secret")]).toEqual([true, false]);
  await deck.told("The user has a rule against this");
  await deck.phone.answer(item, { decision: "allow" });
  await deck.state("idle", "Finished");
});

test("a deny holds for what Codex asks to type into a running shell", async () => {
  await addRule("deny", "Bash", "touch typed");
  const shell = { cmd: "sh", tty: true, sandbox_permissions: "require_escalated", justification: "To type" };
  const type = (request) => {
    const [, id] = [...JSON.stringify(request.messages).matchAll(/session ID (\d+)/g)].at(-1);
    return tool("write_stdin", { session_id: Number(id), chars: "touch typed\n" });
  };
  await deck.play(tool("exec_command", { ...shell, yield_time_ms: 250 }), type, { text: "Not typed." });
  await deck.phone.answer(await deck.phone.item("Bash: sh"), { decision: "allow" });
  await deck.phone.reply("Not typed.");
  const [last] = (await deck.phone.get("/api/history")).body.prompts;
  expect([last.byRule, last.verdict, deck.made("typed")]).toEqual([true, "denied", false]);
});

test("a picture is attached to its prompt, and a terminal's command is refused", async () => {
  const png = await new Jimp({ width: 8, height: 8, color: 0xff0000ff }).getBuffer("image/png");
  const upload = { method: "POST", headers: { cookie: deck.phone.cookie }, body: png };
  const { path } = await (await fetch(`${deck.server.url}/api/uploads?name=shot.png`, upload)).json();
  expect((await deck.send(`${deck.cue({ text: "It is red." })} ${path} what is it?`)).status).toBe(200);
  await deck.phone.reply("It is red.");
  await deck.told("data:image/png");
  await deck.told("[Image #1] what is it?");
  expect((await deck.send("/model other")).body.error.code).toBe("prompt_refused");
});

test("a plan's card closes with a No at the desk, outlasts a broadcast, and gives way to a prompt", async () => {
  await setMode("plan");
  await deck.pane.sees("Plan mode");
  const propose = async (name: string) => {
    await deck.play({ text: `<proposed_plan>\n# ${name}\n- Sort the files\n</proposed_plan>` });
    await deck.pane.sees("Implement this plan?");
    return deck.phone.item(`Plan: ${name}`);
  };
  const first = await propose("First");
  await deck.pane.press("3");
  await expect.poll(async () => (await deck.stored(first)).status).toBe("answered-elsewhere");

  const second = await propose("Second");
  const broadcast = { id: "to-all", text: "Sum up.", agentOnly: true };
  const skipped = await deck.phone.post(`/api/sessions/${deck.id}/prompt`, broadcast);
  expect([skipped.body.error.code, (await deck.stored(second)).status]).toEqual(["dialog_up", "pending"]);
  await deck.send(deck.cue({ text: "Thought again." }));
  await deck.phone.reply("Thought again.");
  await expect.poll(deck.pane.screen).not.toContain("Implement this plan?");
});

test("in plan mode a plan is a card, and approving it goes on in the chosen mode", async () => {
  expect((await setMode("full-access")).body.error.code).toBe("mode_unavailable");
  expect((await setMode("Plan")).body.mode).toBe("plan");
  await deck.pane.sees("Plan mode");
  await deck.play({ text: "<proposed_plan>\n# Tidy up\n- Sort the files\n</proposed_plan>" });
  const plan = await deck.phone.item("Plan: Tidy up");
  expect(plan.detail).toMatchObject({ markdown: "# Tidy up\n- Sort the files\n", mode: "auto" });
  await deck.pane.sees("Implement this plan?");
  await deck.phone.answer(plan, { decision: "allow", mode: "read-only", message: "Keep the tests." });
  await deck.told("Implement the plan.\\n\\nKeep the tests.");
  await deck.phone.session({ id: deck.id, mode: "read-only", state: "idle" });
  await expect.poll(deck.pane.screen).not.toContain("Implement this plan?");
});

test("a patch of several files shows each, also to a server that came late, and a phone allows it", async () => {
  await setMode("read-only");
  const at = (name: string) => join(deck.sandbox.project, name);
  for (const name of ["old.txt", "gone.txt", "there.txt"]) deck.sandbox.write(at(name), "one\ntwo\n");
  await addRule("deny", "Read", ".env");
  await deck.server.stop();
  await deck.pane.prompt(
    deck.cue(
      patch(
        ...["*** Update File: old.txt", "*** Move to: new.txt", "@@", "-two", "+2"],
        ...["*** Delete File: gone.txt", "*** Add File: there.txt", "+three"],
      ),
    ),
  );
  await deck.pane.sees("make the following edits");
  await deck.server.start();
  const item = await deck.phone.item("Edit:");
  expect(item.detail.action.files).toMatchObject([
    { path: at("gone.txt"), change: "delete", hunks: [{ lines: ["-one", "-two"] }] },
    { path: at("old.txt"), movedTo: at("new.txt"), hunks: [{ lines: [" one", "-two", "+2"] }] },
    { path: at("there.txt"), change: "overwrite", hunks: [{ lines: ["-one", "-two", "+three"] }] },
  ]);

  const page = await (await startBrowser()).open("phone");
  await pairByLink(page, (await deck.server.invite()).url, "iPhone");
  for (const [name, path, text] of [
    ["rules", "/rules", "is not covered"],
    ["session", `/sessions/${deck.id}`, "is not covered"],
    ["patch", `/inbox/${item.id}`, "Change 3 files"],
  ]) {
    await page.goto(deck.server.url + path);
    await sees(page, text);
    await checkScreen(page, `codex-${name}`);
  }
  await button(page, "Allow").tap();
  await sees(page, "Codex took your answer.");
  await deck.state("idle", "Finished");
  expect([readFileSync(at("new.txt"), "utf8"), deck.made("gone.txt")]).toEqual(["one\n2\n", false]);
});

// Last, since Codex's terminal leaves a subagent's dialog up after an answer from elsewhere.
test("a subagent's request comes to its parent's session", async () => {
  const task = deck.cue(bash("touch by-subagent"));
  await deck.play(
    tool("collaboration.spawn_agent", { task_name: "helper", message: task, fork_turns: "none" }),
  );
  const item = await deck.phone.item("by-subagent");
  expect(item).toMatchObject({ sessionId: deck.id, detail: { agent: expect.any(String) } });
  await deck.phone.answer(item, { decision: "allow" });
  await until(() => deck.made("by-subagent"));
  expect(await deck.phone.sessions()).toHaveLength(1);
});
