import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cardForCall } from "../../server/agents/claude/calls/cards.ts";
import { readTarget } from "../../server/agents/claude/calls/file-change.ts";
import { MAX_DETAIL_BYTES } from "../../shared/inbox/limits.ts";
import { startWithClaude } from "../support/asking.ts";
import { WITH_MCP } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { bash, tool, writePlan } from "../support/model.ts";
import { until } from "../support/wait.ts";

const taken = { status: 200, body: { item: { status: "answered", outcome: { delivery: "taken" } } } };

test("allow once, deny with a reason, and always with the rule that was shown", async () => {
  const { sandbox, model, server, phone, pane, play, state, made } = await startWithClaude();
  const approver = await server.pair("approve");
  const viewer = await server.pair("view");
  const savedRules = () =>
    JSON.parse(readFileSync(join(sandbox.project, ".claude/settings.local.json"), "utf8"));

  await play(bash("touch x", { description: "Make x" }), bash("touch x"), bash("touch y"));
  const first = await phone.item();
  expect(first).toMatchObject({
    kind: "permission",
    title: "Bash: touch x",
    detail: { tool: "Bash", description: "Make x", action: { type: "command", command: "touch x" } },
  });
  expect((await viewer.answer(first, { decision: "allow" })).status).toBe(403);
  expect((await approver.answer(first, { decision: "always" })).status).toBe(403);
  expect((await approver.answer(first, { decision: "deny", message: "Run this instead" })).status).toBe(403);
  expect((await phone.answer(first, { decision: "maybe" })).status).toBe(400);
  expect((await phone.answer(first, {})).body.error.code).toBe("bad_answer");
  expect(await approver.answer(first, { decision: "allow" })).toMatchObject(taken);
  // A tap repeated after a lost reply does not answer the same command asked again.
  const again = await until(async () => (await phone.inbox()).find(({ id }) => id !== first.id));
  expect(await approver.answer(first, { decision: "allow" })).toMatchObject(taken);
  expect(made("x")).toBe(true);
  expect(await phone.inbox()).toEqual([again]);

  expect(
    await phone.answer(again, { decision: "deny", message: '먼저 "테스트"부터\n써 주세요' }),
  ).toMatchObject(taken);
  const third = await phone.item("touch y");
  expect(model.toolResults().at(-1)).toContain('먼저 "테스트"부터\n써 주세요');
  expect(third.detail).toMatchObject({ always: { rules: ["Bash(touch y)"], scope: "in this project" } });
  await phone.answer(third, { decision: "always" });
  await state("idle");

  await play(bash("touch y"), bash("git tag v1"), bash("git tag v2"), bash("echo > a"));
  const tag = await phone.item();
  expect(tag).toMatchObject({
    title: "Bash: git tag v1",
    detail: { always: { rules: ["Bash(git tag *)"] } },
  });
  await phone.answer(tag, { decision: "always" });
  const redirected = await phone.item("echo > a");
  expect((await phone.answer(redirected, { decision: "always" })).body.error.code).toBe("bad_answer");
  await phone.answer(redirected, { decision: "deny" });
  await state("idle");
  expect(savedRules()).toEqual({ permissions: { allow: ["Bash(touch y)", "Bash(git tag *)"] } });
  await pane.sees("manual mode on");
});

test("a card holds the whole command, the diff of an edit or write, and an MCP tool's arguments", async () => {
  const { sandbox, phone, play, state } = await startWithClaude({ args: WITH_MCP });
  const path = sandbox.write(join(sandbox.project, "notes.txt"), "one\r\ntwo\r\nthree\r\n");
  const command = `${Array.from({ length: 300 }, (_, n) => `touch f${n}`).join("\n")}\nrm -rf ~/work`;
  await play(
    bash(command, { timeout: 5000 }),
    tool("Read", { file_path: path }),
    tool("Edit", { file_path: path, old_string: "two", new_string: "$& 둘" }),
    tool("Write", { file_path: join(sandbox.project, "new.js"), content: "hello\n" }),
    tool("mcp__notes__save", { title: "Groceries", tags: ["a", "b"] }),
  );
  async function expectCard(title: string, detail: object, decision: string) {
    const item = await phone.item(title);
    expect(item.detail).toMatchObject(detail);
    expect(await phone.answer(item, { decision })).toMatchObject(taken);
  }
  await expectCard("Bash", { action: { command }, fields: [{ name: "timeout", value: "5000" }] }, "deny");
  const hunks = [{ oldStart: 1, newStart: 1, lines: [" one", "-two", "+$& 둘", " three"] }];
  await expectCard("Edit", { action: { path, change: "edit", hunks }, fields: [] }, "allow");
  await expectCard("Write", { action: { change: "create", hunks: [{ lines: ["+hello"] }] } }, "allow");
  const fields = [
    { name: "title", value: "Groceries" },
    { name: "tags", value: '[\n  "a",\n  "b"\n]' },
  ];
  await expectCard("notes · save", { tool: "mcp__notes__save", fields }, "allow");
  await state("idle");
  expect(readFileSync(path, "utf8")).toBe("one\r\n$& 둘\r\nthree\r\n");
});

test("questions are answered in place: single, multiple, several at once and free text", async () => {
  const { model, server, phone, play, state } = await startWithClaude();
  const approver = await server.pair("approve");
  const question = (text: string, labels: string[], multiSelect = false) => ({
    question: text,
    header: "Pick",
    multiSelect,
    options: labels.map((label) => ({ label, description: `Use ${label}` })),
  });
  await play(
    tool("AskUserQuestion", {
      questions: [
        question("Checks?", ["Lint", "Types", "Tests"], true),
        question("Licence?", ["MIT", "ISC"]),
      ],
    }),
    tool("AskUserQuestion", { questions: [question("Name?", ["alpha", "beta"])] }),
  );
  const several = await phone.item("Checks?");
  for (const answers of [
    undefined,
    [{ picked: ["Lint"] }],
    [{ picked: ["Lint"] }, { picked: ["MIT", "ISC"] }],
    [{ picked: ["rm -rf"] }, { picked: ["MIT"] }],
  ]) {
    expect((await approver.answer(several, { decision: "allow", answers })).body.error.code).toBe(
      "bad_answer",
    );
  }
  expect(
    await approver.answer(several, { answers: [{ picked: ["Lint", "Tests"] }, { picked: ["MIT"] }] }),
  ).toMatchObject(taken);

  const named = await phone.item("Name?");
  const typed = { answers: [{ text: "주머니" }] };
  expect((await approver.answer(named, typed)).status).toBe(403);
  expect(await phone.answer(named, typed)).toMatchObject(taken);
  await state("idle");
  expect(model.toolResults()).toEqual([
    expect.stringContaining('"Checks?"="Lint, Tests", "Licence?"="MIT"'),
    expect.stringContaining('"Name?"="주머니"'),
  ]);
});

test("a plan is sent back with a note, then approved with edits still asked", async () => {
  const { model, phone, pane, play, state } = await startWithClaude({ args: ["--permission-mode", "plan"] });
  await play(writePlan("# Greet\n\n1. Add hello.js\n"), tool("ExitPlanMode", {}), tool("ExitPlanMode", {}));
  const first = await phone.item("Plan: Greet");
  expect(first).toMatchObject({ kind: "plan", detail: { markdown: "# Greet\n\n1. Add hello.js\n" } });
  expect(await phone.answer(first, { decision: "deny", message: "Add a rollback step." })).toMatchObject(
    taken,
  );
  expect(await phone.answer(await phone.item("Plan"), { decision: "allow" })).toMatchObject(taken);
  await state("idle");
  expect(model.toolResults().slice(1)).toEqual([
    "Add a rollback step.",
    expect.stringContaining("approved your plan"),
  ]);
  await pane.sees("manual mode on");
});

test("an overwrite card says so when it cannot show what will be lost", async () => {
  const sandbox = await testSandbox();
  const fieldsFor = async (size: number) => {
    const file_path = sandbox.write(join(sandbox.project, "data"), "a".repeat(size));
    const call = { tool: "Write", input: { file_path, content: "" } };
    return cardForCall(call, null, await readTarget(call, sandbox.project)).detail.fields;
  };
  expect(await fieldsFor(1)).toEqual([]);
  expect(await fieldsFor(MAX_DETAIL_BYTES + 1)).toMatchObject([
    { value: expect.stringContaining("replaced") },
  ]);
});
