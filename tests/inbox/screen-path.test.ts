import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MANUAL, paneAt, startClaude, startPane } from "../support/claude.ts";
import { startDeck, testSandbox } from "../support/deck.ts";
import { bash, tool } from "../support/model.ts";
import { startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";

const taken = { status: 200, body: { item: { outcome: { delivery: "taken" } } } };

test("the trust prompt is answered from the phone, wherever the session was started", async () => {
  const { sandbox, server, phone } = await startDeck();
  const approver = await server.pair("approve");
  const [trusted, doubted] = ["new", "strange"].map((name) => sandbox.folder(name, { trust: false }));

  const { session } = (await phone.post("/api/sessions", { cwd: trusted, command: ["claude", ...MANUAL] }))
    .body;
  const item = await phone.item("Trust this folder?");
  expect(item).toMatchObject({
    kind: "dialog",
    sessionId: session.id,
    detail: { text: expect.stringContaining(trusted) },
  });
  await phone.session({ id: session.id, state: "waiting" });
  expect((await approver.answer(item, { option: "Yes, I trust this folder" })).status).toBe(403);
  expect(await phone.answer(item, { option: "Yes, I trust this folder" })).toMatchObject(taken);
  await paneAt(sandbox, session.pane).sees("manual mode on");
  await phone.session({ id: session.id, state: "idle" });

  const pane = await startPane(sandbox, ["sh", "-c", "sleep 1.5; claude; cat"], doubted);
  const outside = await phone.session({ pane: pane.id, state: "waiting", cwd: doubted });
  expect(await approver.answer(await phone.item("Trust"), { decision: "deny" })).toMatchObject(taken);
  await phone.session({ id: outside.id, state: "ended" });
});

test("with no hooks, dialogs are answered by the meaning of their options, or not at all", async () => {
  const sandbox = await testSandbox();
  const pane = await startClaude(sandbox);
  const long = Array.from({ length: 300 }, (_, n) => `touch f${n}`).join("\n");
  const options = ["SQLite", "Postgres"].map((label) => ({ label, description: `Use ${label}` }));
  const ask = (multiSelect: boolean) =>
    tool("AskUserQuestion", { questions: [{ question: "Which one?", header: "Db", options, multiSelect }] });
  sandbox.model.script("Go on", bash("touch x"), bash("git tag v1"), ask(false), bash("touch no"));
  await pane.prompt("Go on");
  await pane.sees("Do you want");
  const server = await startServer(sandbox);
  const [phone, approver] = [await server.pair(), await server.pair("approve")];

  const touch = await phone.item("Bash: touch x");
  expect(touch).toMatchObject({ path: "screen", detail: { always: null, action: { type: "screen" } } });
  // Keys sent in the usual way would be swallowed by copy mode.
  await sandbox.tmux("copy-mode", "-t", pane.id);
  expect(await phone.answer(touch, { decision: "allow" })).toMatchObject(taken);
  await sandbox.tmux("copy-mode", "-q", "-t", pane.id);

  const tag = await phone.item("git tag v1");
  expect(tag.detail).toMatchObject({ always: { rules: ["git tag *"] } });
  const option = /Yes, and don.t ask again for.*/.exec(await pane.screen())?.[0].trim();
  expect(option).toContain("git tag");
  for (const answer of [{ decision: "allow", option }, { option }])
    expect((await approver.answer(tag, answer)).body.error.code).toBe("bad_answer");
  expect(await phone.answer(tag, { decision: "always" })).toMatchObject(taken);

  const question = await phone.item("Ask");
  expect(question.detail).toMatchObject({ options: [{ label: "SQLite" }, { label: "Postgres" }] });
  expect(await phone.answer(question, { option: "Postgres" })).toMatchObject(taken);

  // No is option 4 here, and option 3 would switch to auto mode.
  expect(await phone.answer(await phone.item("touch no"), { decision: "deny" })).toMatchObject(taken);
  await pane.sees("manual mode on");
  expect(["x", "no"].map((name) => existsSync(join(sandbox.project, name)))).toEqual([true, false]);
  expect(sandbox.model.toolResults().join()).toContain('"Which one?"="Postgres"');
  expect(readFileSync(join(sandbox.project, ".claude/settings.local.json"), "utf8")).toContain(
    "Bash(git tag *)",
  );

  sandbox.model.script("Be long", bash(long));
  sandbox.model.script("Tick boxes", ask(true));
  for (const line of ["Be long", "Tick boxes"]) {
    await phone.session({ state: "idle" });
    await pane.prompt(line);
    const item = await phone.item();
    expect(item).toMatchObject({ kind: "dialog", path: "none", detail: { options: [] } });
    expect((await phone.answer(item, { decision: "allow" })).body.error.code).toBe("needs_terminal");
    await pane.choose("Escape");
    await until(async () => (await phone.inbox()).length === 0);
  }
});
