import { readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { gated, startWithClaude } from "../support/asking.ts";
import { MANUAL, paneAt, startClaude, startPane } from "../support/claude.ts";
import { startDeck, testSandbox } from "../support/deck.ts";
import { held } from "../support/loop.ts";
import { bash } from "../support/model.ts";
import { startServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";

test("the state follows a prompt, a dialog, Yes, No, Esc, Stop and a background task", async () => {
  const { sandbox, phone, pane, play, state, made } = await startWithClaude();
  expect(await state("idle")).toMatchObject({ title: "app", cwd: sandbox.project });

  await play(bash(gated("go", "yes")));
  const waiting = await state("waiting", `Bash: ${gated("go", "yes")}`);
  expect(waiting.title).toBe("Turn 1.");
  await pane.choose("1");
  const working = await state("working", `Bash: ${gated("go", "yes")}`);
  expect(working.since).toBeGreaterThan(waiting.since);
  expect(await phone.inbox()).toEqual([]);
  sandbox.write(join(sandbox.project, "go"), "");
  await state("idle", "Finished");
  expect(made("yes")).toBe(true);

  for (const key of ["4", "Escape"]) {
    await play(bash("touch refused"));
    await state("waiting");
    await pane.choose(key);
    await state("idle", "Interrupted");
  }

  // "Thinking" shows while the prompt's hooks still run, and an Esc that early has no turn to interrupt.
  const thinking = held({ text: "Never said." });
  await play(thinking.step);
  await thinking.reached();
  await state("working", "Thinking");
  await pane.press("Escape");
  await state("idle", "Interrupted");
  await pane.press("C-u");

  await play(bash(gated("later", "built"), { run_in_background: true }));
  await phone.answer(await phone.item(), { decision: "allow" });
  await state("idle", "Finished, with a background task running");
  sandbox.write(join(sandbox.project, "later"), "");
  await state("idle", "Finished");
  expect(await phone.sessions()).toHaveLength(1);
});

test("a session is its pane, through /compact, /clear, exit, --resume, kill -9 and a closed pane", async () => {
  const { sandbox, model, phone } = await startDeck();
  const pane = await startPane(sandbox, ["sh"]);
  await pane.press(`claude ${MANUAL.join(" ")}`, "Enter");
  await pane.sees("manual mode on");
  const { id } = await phone.session({ pane: pane.id, state: "idle" });

  model.sideReply = { text: JSON.stringify({ title: "로그인 고치기" }) };
  await pane.prompt("Please fix the login page, which has been broken since Monday");
  await phone.session({ id, title: "로그인 고치기", reason: "Finished" });
  const [project = ""] = readdirSync(join(sandbox.claudeDir, "projects"));
  const transcript = readdirSync(join(sandbox.claudeDir, "projects", project)).find((name) =>
    name.endsWith(".jsonl"),
  );

  let finishCompacting = (_: unknown) => {};
  const summary = new Promise((resolve) => {
    finishCompacting = resolve;
  });
  model.script("summary", () => summary as never);
  await pane.prompt("/compact");
  await phone.session({ id, state: "working", reason: "Compacting the conversation" });
  finishCompacting({ text: "<summary>A login page was discussed.</summary>" });
  await phone.session({ id, state: "idle" });

  await pane.prompt("/clear");
  await phone.session({ id, state: "idle", title: "app" });

  await pane.prompt("/exit");
  await phone.session({ id, state: "ended", pane: pane.id });

  await until(
    async () => (await sandbox.tmux("display", "-p", "-t", pane.id, "#{pane_current_command}")) === "sh",
  );
  await pane.press(
    `clear; claude ${MANUAL.join(" ")} --resume ${basename(transcript ?? "", ".jsonl")}`,
    "Enter",
  );
  await phone.session({ id, state: "idle", title: "로그인 고치기" });

  const [file] = await until(() => {
    const files = readdirSync(join(sandbox.claudeDir, "sessions")).filter((name) => name.endsWith(".json"));
    return files.length === 1 && files;
  });
  process.kill(Number.parseInt(file ?? "", 10), "SIGKILL");
  await phone.session({ id, state: "ended", reason: "Claude Code is no longer running" });

  const other = await startClaude(sandbox);
  const second = await phone.session({ pane: other.id, state: "idle" });
  await sandbox.tmux("kill-pane", "-t", other.id);
  await phone.session({ id: second.id, state: "ended", pane: null });
  expect(await phone.sessions()).toHaveLength(2);
});

test("a rate limit is an error until the next prompt, and a restart keeps state and since", async () => {
  const { sandbox, server, phone, pane, play, state } = await startWithClaude({
    env: ["CLAUDE_CODE_MAX_RETRIES=0"],
  });
  await play({ status: 429 });
  const failed = await state("error", "Rate limit reached");
  // The next server has only the transcript to go by, which trails the event.
  await expect
    .poll(async () => (await phone.get(`/api/sessions/${failed.id}/conversation`)).body.entries)
    .toContainEqual(expect.objectContaining({ title: "The request failed" }));
  await server.stop("SIGKILL");
  await server.start();
  const kept = {
    id: failed.id,
    state: "error",
    reason: failed.reason,
    since: failed.since,
    title: "Turn 1.",
  };
  expect(await phone.sessions()).toMatchObject([kept]);
  // The account is read from its process a moment later.
  expect(await phone.session({ account: sandbox.claudeDir })).toMatchObject(kept);

  await server.stop();
  await play({ text: "Back again." });
  await pane.sees("Back again.");
  await server.start();
  await state("idle");
});

test("sessions from before the server appear with no hooks, in tmux and outside it", async () => {
  const sandbox = await testSandbox();
  const elsewhere = sandbox.folder("다른 폴더");
  sandbox.model.script("Be slow", () => new Promise(() => {}));
  sandbox.model.script("Fail", { status: 429 });
  const busy = await startClaude(sandbox);
  await busy.prompt("Be slow");
  const failing = await startClaude(sandbox, { env: ["CLAUDE_CODE_MAX_RETRIES=0"] });
  await failing.prompt("Fail");
  await failing.sees("429");
  // A terminal that pocketdeck knows nothing of.
  const otherSocket = join(sandbox.root, "other.sock");
  const other = (...args: string[]) => sandbox.run("tmux", ["-S", otherSocket, ...args]);
  await other(
    "new-session",
    "-d",
    "-c",
    elsewhere,
    "env",
    "-u",
    "TMUX",
    "-u",
    "TMUX_PANE",
    "claude",
    ...MANUAL,
  );
  sandbox.onDispose(() => other("kill-server"));

  const beforeServer = Date.now();
  const phone = await (await startServer(sandbox)).pair();
  const working = await phone.session({ pane: busy.id, state: "working", title: "Be slow" });
  expect(working.since).toBeLessThan(beforeServer);
  await phone.session({ pane: failing.id, state: "error", reason: "Rate limit reached" });
  const outside = await phone.session({ pane: null, state: "idle", cwd: elsewhere, title: "다른 폴더" });
  expect((await phone.get(`/api/sessions/${outside.id}/screen`)).body.error.code).toBe("no_terminal");

  await phone.request("DELETE", `/api/sessions/${outside.id}`);
  await phone.session({ id: outside.id, state: "ended" });
  await until(async () => (await other("has-session")).code !== 0);
  expect(await phone.sessions()).toHaveLength(3);
});

test("a child `claude -p` and a dialog printed as text leave the session alone", async () => {
  const { sandbox, model, phone, pane, play, state } = await startWithClaude();
  const command = `claude -p 'Inner job'; ${gated("go", "outer")}`;
  model.script("Inner job", bash("touch inner"));
  await play(bash(command));
  await phone.answer(await phone.item("claude -p"), { decision: "allow" });
  await until(() => model.toolResults().length === 1);
  await sleep(1500);
  expect(await phone.sessions()).toMatchObject([{ state: "working", title: "Turn 1." }]);
  expect(await phone.inbox()).toEqual([]);
  sandbox.write(join(sandbox.project, "go"), "");
  await state("idle");

  const rule = "─".repeat(60);
  await play({
    text: `${rule}\nBash command\n\nDo you want to proceed?\n❯ 1. Yes\n  2. No\n\nesc to cancel`,
  });
  await pane.sees("Do you want to proceed?");
  await state("idle", "Finished");
  // With its file gone, the screen is read on every turn.
  await rm(join(sandbox.claudeDir, "sessions"), { recursive: true, maxRetries: 10 });
  await sleep(2500);
  expect(await phone.inbox()).toEqual([]);
});

test("after tmux restarts, %0 is another session", async () => {
  const { sandbox, server, phone } = await startDeck();
  const old = (await phone.post("/api/sessions", { cwd: "~/app", command: ["cat"] })).body.session;
  await server.stop();
  await sandbox.tmux("kill-server");
  await until(() => startPane(sandbox, ["claude", ...MANUAL]));
  await paneAt(sandbox, "%0").sees("manual mode on");
  await server.start();
  expect(old.pane).toBe("%0");
  await phone.session({ id: old.id, state: "ended", pane: null });
  expect((await phone.session({ pane: "%0", state: "idle" })).id).not.toBe(old.id);
});
