// What differs between tmux versions. `npm run test:tmux` runs this file on the oldest and the newest.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listProcesses } from "../../server/platform/processes.ts";
import { MAX_INPUT_FRAME_BYTES } from "../../shared/terminal/limits.ts";
import { MANUAL, paneAt, startPane } from "../support/claude.ts";
import { startDeck, testSandbox } from "../support/deck.ts";
import { ROOT } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { attach, sitDown, startTerminals } from "../terminal/support.ts";

const VIEWER = { seat: "viewer" };
const WHOLE_ESCAPE = "\x1b[27;1u";
const ASK_FOR_BRACKETS = "\x1b[?2004h";
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;

test("the trust dialog is answered, and a prompt of two lines arrives whole from copy mode", async () => {
  const { sandbox, phone } = await startDeck();
  const cwd = sandbox.folder("new", { trust: false });
  const { session } = (await phone.post("/api/sessions", { cwd, command: ["claude", ...MANUAL] })).body;
  const item = await phone.item("Trust this folder?");
  expect((await phone.answer(item, { option: "Yes, I trust this folder" })).status).toBe(200);
  const pane = paneAt(sandbox, session.pane);
  await pane.sees("manual mode on");
  await phone.session({ id: session.id, state: "idle" });

  const text = "First line\n둘째 줄";
  sandbox.model.script(text, { text: "Both came." });
  await sandbox.tmux("copy-mode", "-t", pane.id);
  expect((await phone.post(`/api/sessions/${session.id}/prompt`, { id: "one", text })).status).toBe(200);
  await pane.sees("Both came.");
});

test("a phone's keys and pastes reach its own pane, and the desk keeps its size and its pane", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals({ tmuxConf: "set -g mode-keys vi" });
  const [pane, other] = [await launchRecorder(), await launchRecorder()];
  pane.print(ASK_FOR_BRACKETS);
  await sandbox.tmux("join-pane", "-s", other.id, "-t", pane.id);
  const phone = await attach(device, pane.sessionId, VIEWER);
  await phone.sees("ready");
  expect(await pane.size()).toBe("120x40");

  const desk = await sitDown(sandbox, ["-t", other.id]);
  desk.write("desk");
  await other.gets("desk");
  phone.type(`a한\x1bOB\x1b[Z\x03\t\x7f${pasted("one\rtwo")}\r`);
  await pane.gets(`a한\x1b[B\x1b[Z\x03\t\x7f${pasted("one\rtwo")}\r`);

  // The end of this paste is split between two frames.
  const long = pasted("x".repeat(MAX_INPUT_FRAME_BYTES - 9));
  for (const frame of [long.slice(0, MAX_INPUT_FRAME_BYTES), long.slice(MAX_INPUT_FRAME_BYTES)])
    phone.type(frame);
  await pane.gets(long);
  for (const key of "password\x7f\r") phone.type(key);
  await pane.gets("password\x7f\r");
  expect(await sandbox.tmux("show-messages")).not.toContain("key w:");

  await sandbox.tmux("copy-mode", "-t", other.id);
  for (const key of ["q", "\x1bOA", "\x03"]) phone.type(key);
  await pane.gets("q\x1b[A\x03");
  expect(await other.format("#{pane_active} #{pane_in_mode}")).toBe("1 1");
  expect(other.received()).toBe("");

  await sandbox.tmux("copy-mode", "-t", pane.id);
  await expect.poll(() => phone.news).toContainEqual({ type: "covered", by: "mode" });
  phone.type(WHOLE_ESCAPE);
  await pane.gets("\x1b");
  await expect.poll(() => phone.news).toContainEqual({ type: "covered", by: null });

  await sandbox.tmux("resize-pane", "-Z", "-t", other.id);
  await expect.poll(() => phone.news).toContainEqual({ type: "covered", by: "zoom" });
});

test("a desktop's line break has brackets only for a program that asks for them", async () => {
  const { device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const page = await attach(device, pane.sessionId, { columns: 100, rows: 30 });
  const typeTwoLines = () => ["a", pasted("\r"), "b"].map(page.type);
  typeTwoLines();
  await pane.gets("a\rb");
  pane.print(`${ASK_FOR_BRACKETS}asked`);
  await page.sees("asked");
  typeTwoLines();
  await pane.gets(`a${pasted("\r")}b`);
});

test("an idle server starts no process, yet hears of a change, and lets an empty tmux exit", async () => {
  const sandbox = await testSandbox();
  const probe = `--require ${JSON.stringify(join(ROOT, "tests/support/spawn-probe.cjs"))}`;
  const server = await startServer({ ...sandbox, env: { ...sandbox.env, NODE_OPTIONS: probe } });
  const phone = await server.pair();
  const processes = () => readFileSync(join(sandbox.home, "spawns.jsonl"), "utf8");
  const comesToRest = () =>
    until(async () => {
      const before = processes();
      await sleep(2200);
      return processes() === before;
    });
  await comesToRest();

  const withNoServer = processes();
  const pane = await startPane(sandbox, ["cat"]);
  await until(() => processes() !== withNoServer);
  await comesToRest();
  const { session } = (await phone.post("/api/sessions", { cwd: sandbox.project, command: ["cat"] })).body;
  const tmuxPid = Number(await sandbox.tmux("display", "-p", "#{pid}"));
  await sandbox.tmux("kill-pane", "-t", session.pane);
  await phone.session({ id: session.id, state: "ended" });
  await sandbox.tmux("kill-pane", "-t", pane.id);
  await until(async () => !(await listProcesses()).has(tmuxPid));
});
