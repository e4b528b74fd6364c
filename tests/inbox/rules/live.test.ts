import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_PATTERN_CHARACTERS, MAX_RULES } from "../../../shared/inbox/rules/limits.ts";
import { startWithClaude } from "../../support/asking.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../../support/browser.ts";
import { MANUAL } from "../../support/claude.ts";
import { startDeck } from "../../support/deck.ts";
import { fakeAgent } from "../../support/fake-agent.ts";
import { bash, tool } from "../../support/model.ts";

test("rules made on a phone answer the real CLI, and the history says who answered what", async () => {
  const { sandbox, server, model, phone, play, state, made } = await startWithClaude();
  const ASKED = { "touch one": "allow", "touch secret": "deny", "touch two && mkdir three": "allow" };
  await play(...Object.keys(ASKED).map((command) => bash(command)));
  for (const [command, decision] of Object.entries(ASKED))
    await phone.answer(await phone.item(command), { decision });
  await state("idle");

  const page = await (await startBrowser()).paired(server);
  await page.goto(`${server.url}/settings`);
  await page.getByRole("link", { name: "Rules" }).click();
  await sees(page, "No rules yet");
  await checkScreen(page, "rules-empty-phone");
  await page.getByRole("button", { name: "rm -rf" }).click();
  await button(page, "Try it on past requests").click();
  await sees(page, "It matches 0 of the last 3 requests.");
  await button(page, "Save the rule").click();

  await button(page, "New rule").click();
  const pattern = page.getByLabel("Pattern");
  await pattern.fill("sudo touch *");
  await pattern.press("Enter");
  await sees(page, "sudo runs another command");
  await pattern.fill("touch one");
  await pattern.press("Enter");
  await button(page, "Save the rule").waitFor();
  await pattern.fill("touch *");
  await page.getByLabel("Project folder").fill(`${sandbox.project}/ `);
  await button(page, "Try it on past requests").click();
  await sees(page, "1 asked, 2 allowed");
  await sees(page, "You denied this.");
  await sees(page, "No rule allows “mkdir three”.");
  await checkScreen(page, "rule-trial-phone");
  expect((await phone.get("/api/rules")).body.rules).toHaveLength(1);
  await button(page, "Save the rule").click();
  await page.getByRole("heading", { name: sandbox.project }).waitFor();
  await phone.post("/api/rules", { effect: "allow", tool: "write", pattern: "notes/" });
  await page.reload();
  await sees(page, "notes");
  await checkScreen(page, "rules-phone");

  const told: string[] = [];
  const link = phone.socket("/api/link").on("message", (message) => told.push(String(message)));
  sandbox.onDispose(() => link.terminate());
  await play(
    bash("touch 한글"),
    tool("Write", { file_path: join(sandbox.project, "notes/a.md"), content: "hello" }),
    bash("touch never && rm -fr one"),
    bash("touch four; mkdir five"),
  );
  await phone.answer(await phone.item("mkdir five"), { decision: "deny", message: "Not today." });
  await state("idle");
  expect(["한글", "notes/a.md", "one", "never", "four"].filter(made)).toEqual(["한글", "notes/a.md", "one"]);
  expect(model.toolResults().join()).toContain("The user has a rule against this: deny Bash rm -rf");
  const cards = told.filter((message) => message.includes('"permission"'));
  expect(new Set(cards.map((message) => /"title":"(.*?)"/.exec(message)?.[1]))).toEqual(
    new Set(["Bash: touch four; mkdir five"]),
  );

  await page.goto(`${server.url}/history`);
  const rows = page.getByRole("list", { name: "Past requests" }).getByRole("listitem");
  await sees(page, "Requests: 7 · answered by rules: 3");
  await sees(rows.first(), "“Not today.”");
  await sees(rows.first(), "on full device");
  await sees(rows.nth(1), "by rule: deny Bash rm -rf");
  await rows.nth(2).getByText("Write: a.md").click();
  await sees(rows.nth(2), "hello");
  for (const size of ["desktop", "tablet", "phone"] as const) {
    await page.setViewportSize(SIZES[size].viewport);
    await checkScreen(page, `history-${size}`);
  }
  await page.getByLabel("Search").fill(` ${"한글".normalize("NFD")} ALLOWED`);
  await expect
    .poll(() => rows.allTextContents(), { timeout: 30_000 })
    .toEqual([expect.stringContaining("touch 한글")]);

  await page.setViewportSize(SIZES.desktop.viewport);
  await page.goto(`${server.url}/rules`);
  await page.getByRole("button", { name: "touch *" }).click();
  await page.getByLabel("Allow").press("ArrowLeft");
  await button(page, "Try it on past requests").click();
  await sees(page, "It matches “ask Bash touch *”.");
  expect(await page.getByLabel("Ask").isChecked()).toBe(true);
  await checkScreen(page, "rule-trial-desktop");
  await button(page, "Delete the rule").click();
  await button(page, "Undo").click();
  await page.getByRole("button", { name: "touch *" }).click();
  await button(page, "Delete the rule").click();
  await page.getByRole("heading", { name: sandbox.project }).waitFor({ state: "detached" });
  await play(bash("touch six"));
  await phone.item("touch six");
});

test("rules answer a background subagent and a session that has changed folder, and never past another's ask", async () => {
  const ask = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask" } };
  const command = `grep -q 'touch guarded' && echo '${JSON.stringify(ask)}' || true`;
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command }] }] };
  const settings = JSON.stringify({ hooks, permissions: { ask: ["Bash(touch listed)"] } });
  const { sandbox, model, phone, play, made, state } = await startWithClaude({
    args: [...MANUAL, "--settings", settings],
  });
  await phone.post("/api/rules", { effect: "allow", tool: "Bash", pattern: "touch *" });
  await phone.post("/api/rules", { effect: "allow", tool: "Edit" });
  await phone.post("/api/rules", { effect: "deny", tool: "Edit", pattern: "config/prod.yml" });
  const write = tool("Write", { file_path: join(sandbox.folder("app/config"), "prod.yml"), content: "" });
  const endings = async () =>
    (await phone.get("/api/history")).body.prompts.map(({ answer, by }) => `${answer}: ${by}`);
  const obeyed = ["Denied: deny Edit config/prod.yml", "Allowed: allow Bash touch *"];

  model.script("Make the files", bash("touch one"), write);
  const task = { description: "Files", prompt: "Make the files", subagent_type: "general-purpose" };
  await play(tool("Agent", { ...task, run_in_background: true }));
  await expect.poll(endings, { timeout: 60_000 }).toEqual(obeyed);

  await play(bash("cd config"), bash("touch two"), write);
  await expect.poll(endings, { timeout: 60_000 }).toEqual([...obeyed, ...obeyed]);
  expect(["one", "config/two", "config/prod.yml"].filter(made)).toEqual(["one", "config/two"]);

  await state("idle");
  await play(bash("touch guarded"), bash("touch listed"));
  for (const name of ["guarded", "listed"]) await phone.answer(await phone.item(name), { decision: "deny" });
  await state("idle");
  expect(["config/guarded", "config/listed"].filter(made)).toEqual([]);
});

test("a rule's answer is not called taken without a sign, and gives way to what really happened", async () => {
  const { sandbox, phone } = await startDeck();
  await phone.post("/api/rules", { effect: "deny", tool: "Bash", pattern: "make" });
  const agent = fakeAgent(sandbox);
  const call = { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: "one" };
  const history = async () => (await phone.get("/api/history")).body.prompts;
  expect((await agent.send("PreToolUse", call)).stdout).toContain('"permissionDecision":"deny"');
  // The hook does not wait long for a new session to be found.
  await expect.poll(history).toMatchObject([{ answer: "Denied, not confirmed", byRule: true }]);
  await agent.send("PostToolUse", call);
  await expect.poll(history).toMatchObject([{ answer: "Allowed in the terminal", byRule: false }]);
});

test("rules outlive a restart, need the full role, and stop at their limits", async () => {
  const { sandbox, server, phone } = await startDeck();
  const save = (pattern: string, more = {}) =>
    phone.post("/api/rules", { effect: "allow", tool: "Bash", pattern, ...more });
  const approver = await server.pair("approve");
  for (const path of ["/api/rules", "/api/history"]) expect((await approver.get(path)).status).toBe(403);
  expect((await approver.post("/api/rules", { effect: "allow", tool: "Edit" })).status).toBe(403);
  expect((await save("x".repeat(MAX_PATTERN_CHARACTERS + 1))).status).toBe(400);
  expect((await save("ls", { project: "/no/such" })).body.error.code).toBe("bad_folder");

  await save("job0");
  for (let at = 0; at < MAX_RULES; at++) await save(`job${at}`);
  expect((await save("one-more")).body.error.code).toBe("too_many_rules");
  const { rules } = (await phone.get("/api/rules")).body;
  expect((await save("changed", { replaces: rules[0].id })).body.rules).toHaveLength(MAX_RULES);

  await server.stop();
  await server.start();
  const agent = fakeAgent(sandbox);
  expect(JSON.parse((await agent.ask("changed")).stdout).hookSpecificOutput.decision).toEqual({
    behavior: "allow",
  });
  const asked = agent.ask("job0");
  await phone.answer(await phone.item("job0"), { decision: "deny" });
  expect((await asked).stdout).toContain('"deny"');

  await sandbox.pocketdeck("lock");
  const whileLocked = agent.ask("job1");
  await expect.poll(async () => (await sandbox.pocketdeck("ls", "--json")).stdout).toContain("Bash: job1");
  await sandbox.pocketdeck("unlock");
  await phone.answer(await phone.item("job1"), { decision: "deny" });
  expect((await whileLocked).stdout).toContain('"deny"');
});
