import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { expect, test } from "vitest";
import { sentPrompts } from "../../server/terminal/tables.ts";
import { startWithClaude } from "../support/asking.ts";
import { bash, textOf } from "../support/model.ts";
import { until } from "../support/wait.ts";

test("a prompt reaches Claude Code as typed, once, and never a dialog", async () => {
  const { phone, pane, model, state, server, made } = await startWithClaude();
  const { id } = await state("idle");
  const send = (text: string, key = text.slice(0, 50)) =>
    phone.post(`/api/sessions/${id}/prompt`, { text, id: key });
  const heard = (text: string) =>
    (model.requests.findLast(({ tools }) => tools?.length)?.messages ?? []).filter(
      (message) => message.role === "user" && textOf(message).includes(text),
    ).length;

  const long = Array.from({ length: 4000 }, (_, line) => `line ${line} of a 한글 paste;`).join("\n");
  for (const text of ["-rf ends in;", "Enter", "한글 🙂\nsecond line", long]) {
    const replies = await Promise.all([send(text), send(text)]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200]);
    await until(() => heard(text));
    await state("idle");
  }

  await server.stop();
  await server.start();
  expect((await send("-rf ends in;")).status).toBe(200);
  model.script("Make it", bash("touch made"));
  await send("Make it");
  const item = await phone.item();
  await pane.sees("Do you want to proceed?");
  expect(heard("-rf ends in;")).toBe(1);

  expect((await send("1")).body.error.code).toBe("dialog_up");
  expect((await send("a\x1b[201~\r")).status).toBe(400);
  const approver = await server.pair("approve");
  expect((await approver.post(`/api/sessions/${id}/prompt`, { text: "x", id: "x" })).status).toBe(403);
  expect(await phone.inbox()).toEqual([item]);
  expect(made("made")).toBe(false);
});

test("a prompt joins nothing that is typed at the desk, and runs in no shell", async () => {
  const { sandbox, phone, pane, state, made } = await startWithClaude();
  const { id } = await state("idle");
  const send = async (to = id) =>
    (await phone.post(`/api/sessions/${to}/prompt`, { text: "touch ran", id: "1", agentOnly: true })).body;

  await pane.press("half a thought");
  await pane.sees("half a thought");
  expect((await send()).error.code).toBe("prompt_in_use");
  await pane.press("C-u");
  await until(async () => !(await pane.screen()).includes("half a thought"));
  const isInShellMode = async () => /^!/m.test(await pane.screen());
  await pane.press("!");
  await until(isInShellMode);
  expect((await send()).error.code).toBe("shell_mode");
  const shell = (await phone.post("/api/sessions", { cwd: sandbox.project, command: ["sh"] })).body.session;
  expect((await send(shell.id)).error.code).toBe("not_an_agent");

  await pane.press("BSpace");
  await until(async () => !(await isInShellMode()));
  expect(await send()).toEqual({ ok: true });
  await pane.sees("touch ran");
  expect(made("ran")).toBe(false);
});

test("a held prompt that has left the box is not called sent, and can then be sent anew", async () => {
  const { sandbox, phone, pane, state } = await startWithClaude();
  const { id } = await state("idle");
  const sqlite = new Sqlite(join(sandbox.dataDir, "pocketdeck.db"));
  drizzle(sqlite)
    .insert(sentPrompts)
    .values({ sessionId: id, id: "1", stage: "pasted", at: Date.now() })
    .run();
  sqlite.close();
  const send = async () => (await phone.post(`/api/sessions/${id}/prompt`, { text: "Held", id: "1" })).body;
  expect((await send()).error.code).toBe("prompt_left");
  expect(await send()).toEqual({ ok: true });
  await pane.sees("Held");
});
