import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startWithClaude } from "../support/asking.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../support/browser.ts";
import { MANUAL } from "../support/claude.ts";
import { startDeck } from "../support/deck.ts";
import { bash, tool, writePlan } from "../support/model.ts";
import { until } from "../support/wait.ts";

const taken = { status: 200, body: { item: { outcome: { delivery: "taken" } } } };

const hookSettings = (event: string, command: string) =>
  JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } });

const ASK = JSON.stringify({
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "ask",
    permissionDecisionReason: "this folder is live",
  },
});

test("a card has what led to it, its folder and a guard's reason; a plan keeps the mode and the note", async () => {
  const guard = hookSettings("PreToolUse", `grep -q 'live.txt' && echo '${ASK}' || true`);
  const args = [...MANUAL, "--allowedTools", "Bash", "--settings", guard];
  const { sandbox, server, phone, model, pane, play, state, made } = await startWithClaude({ args });
  const [approver, page] = [await server.pair("approve"), await (await startBrowser()).paired(server)];
  const { id } = await state("idle");
  await phone.post(`/api/sessions/${id}/mode`, { mode: "acceptEdits" });
  const folder = join(sandbox.project, "d1");
  sandbox.write(join(folder, "index.html"), "");
  model.script(
    "Clear out the old build",
    bash("cd d1"),
    { text: "The old build is in d1. I will mark it.", ...bash("touch live.txt") },
    tool("Write", { file_path: join(folder, "live.txt"), content: "│ no reason" }),
  );
  await pane.prompt("Clear out the old build");

  const command = await phone.item("touch live.txt");
  expect(command.detail).toMatchObject({ cwd: folder });
  expect((await approver.get(`/api/inbox/${command.id}/lead-up`)).status).toBe(403);
  await page.goto(`${server.url}/inbox`);
  const card = page.getByRole("article", { name: "Bash: touch live.txt" });
  for (const text of [
    "this folder is live",
    `Runs in ${folder}`,
    "Clear out the old build",
    "I will mark it.",
  ])
    await sees(card, text);
  await checkScreen(page, "card-reason");
  await button(card, "Allow").click();

  const write = await phone.item("Write");
  await expect
    .poll(async () => (await phone.item("Write")).detail, { timeout: 10_000 })
    .toMatchObject({ reason: expect.stringMatching(/\nthis folder is live \[\w+\]$/), reasonUnread: false });
  expect(await phone.answer(write, { decision: "deny" })).toMatchObject(taken);
  expect(made("d1/live.txt")).toBe(true);
  await state("idle");

  const planning = [writePlan("# Greet\n\n1. Add hello.js"), tool("ExitPlanMode", {})];
  await play(
    tool("EnterPlanMode", {}),
    ...planning,
    tool("Write", { file_path: join(folder, "a"), content: "" }),
  );
  const plan = await phone.item("Plan");
  expect(plan.detail).toMatchObject({ mode: "acceptEdits" });
  expect((await approver.answer(plan, { decision: "allow", mode: "auto" })).status).toBe(403);
  expect((await phone.answer(plan, { decision: "allow", mode: "bypassPermissions" })).status).toBe(400);
  await page.goto(`${server.url}/inbox/${plan.id}`);
  await button(page, "Add a note…").click();
  await page.getByLabel("Note, sent to Claude").fill("테스트도 추가해");
  await checkScreen(page, "card-plan-note");
  await button(page, "Approve").click();
  await sees(page, "Claude Code took your answer.");
  await pane.sees("accept edits on");
  await until(() => made("d1/a"));
  expect(model.toolResults().join()).toMatch(/approved your plan.*Add hello\.js.*테스트도 추가해/s);
  await state("idle");

  // On its way from manual to plan mode, the session passes through accept edits.
  for (const mode of ["default", "plan"]) await phone.post(`/api/sessions/${id}/mode`, { mode });
  await play(...planning);
  const second = await phone.item("Plan");
  expect(second.detail).toMatchObject({ mode: "default" });
  await page.setViewportSize(SIZES.desktop.viewport);
  await page.goto(`${server.url}/inbox/${second.id}`);
  await page.getByLabel("Mode after Approve").selectOption("Auto");
  await checkScreen(page, "card-plan-desktop");
  await button(page, "Approve").click();
  await pane.sees("auto mode on");
});

test("the sandbox's questions about hosts are answered one after another", async () => {
  const sandboxed = JSON.stringify({ sandbox: { enabled: true, enableWeakerNestedSandbox: true } });
  const args = [...MANUAL, "--allowedTools", "Bash", "--settings", sandboxed];
  const { sandbox, server, phone, model, play, state } = await startWithClaude({ args });
  const approver = await server.pair("approve");
  // The sandbox refuses these before any look-up, and the model does not try again.
  const calls = ["one", "two", "three"].map((name) => `curl -s http://${name}.invalid/`).join("; ");
  await play(bash(calls), { text: "They are blocked.\n\n".repeat(40) });

  const denied = await phone.item("Allow three.invalid in the sandbox?");
  await state("waiting");
  expect((await approver.answer(denied, { decision: "allow" })).status).toBe(403);
  expect(await approver.answer(denied, { decision: "deny" })).toMatchObject(taken);
  expect(await phone.answer(await phone.item("two.invalid"), { decision: "always" })).toMatchObject(taken);
  const once = await phone.item("one.invalid");
  expect(await phone.answer(once, { option: "Allow for this session" })).toMatchObject(taken);

  await until(() => /now allows \\"one\.invalid/.test(JSON.stringify(model.requests)));
  const saved = readFileSync(join(sandbox.project, ".claude/settings.local.json"), "utf8");
  expect(saved.match(/\w+\.invalid/g)).toEqual(["two.invalid"]);
  await state("idle");
});

test("a program on an Agent SDK never waits on a hook", async () => {
  const { sandbox, phone, model } = await startDeck();
  const seen = join(sandbox.root, "entrypoint");
  const settings = hookSettings("PermissionRequest", `printf %s "$CLAUDE_CODE_ENTRYPOINT" > ${seen}`);
  model.script("Go", bash("touch x"));
  for (const entrypoint of ["sdk-py", "sdk-ts"]) {
    const options = { cwd: sandbox.project, env: { CLAUDE_CODE_ENTRYPOINT: entrypoint } };
    const run = await sandbox.run("claude", ["-p", "Go", ...MANUAL, "--settings", settings], options);
    expect(run).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect(readFileSync(seen, "utf8")).toBe(entrypoint);
  }
  expect(await phone.inbox()).toEqual([]);
});
