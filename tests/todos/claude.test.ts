import { expect, test } from "vitest";
import { MAX_TODO_CHARACTERS, MAX_TODOS } from "../../shared/todos/limits.ts";
import { MANUAL, startClaude } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { bash, type Step, tool } from "../support/model.ts";
import { startServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { startRadicale, vtodo } from "./radicale.ts";
import { configure, mirrorIs } from "./support.ts";

const TODO_WRITE = ["CLAUDE_CODE_ENABLE_TASKS=0"];

const write = (...todos: [string, string][]) =>
  tool("TodoWrite", { todos: todos.map(([content, status]) => ({ content, status, activeForm: content })) });
const create = (subject: string) => tool("TaskCreate", { subject, description: subject });
const update = (taskId: string, status: string) => tool("TaskUpdate", { taskId, status });

/** The real Claude Code, after `todo setup`, and a Radicale that already holds someone's items. */
async function start(source: string, env: string[] = []) {
  const sandbox = await testSandbox();
  const radicale = await startRadicale(sandbox);
  configure(sandbox, { caldav: radicale.account });
  for (const [folder, name] of [
    ["shared", "Claude Code"],
    ["home", "Home"],
  ]) {
    await radicale.makeList(folder, name);
    await radicale.direct("PUT", `${folder}/milk.ics`, vtodo("milk", "Buy milk", "aisle#3"));
  }
  const theirs = () =>
    [...radicale.items(), ...radicale.items("Home")].filter(({ note }) => note === "aisle#3");
  const original = theirs();
  await sandbox.pocketdeck("hooks", "install");
  await sandbox.pocketdeck("todo", "setup", source);
  const server = await startServer(sandbox);
  const [phone, pane] = await Promise.all([server.pair(), startClaude(sandbox, { env })]);
  const lists = async () => (await phone.get("/api/todos")).body.lists;
  const ours = () => radicale.items().filter(({ note }) => note !== "aisle#3");
  let turn = 0;

  async function play(...steps: Step[]) {
    const cue = `Turn ${++turn}.`;
    sandbox.model.script(cue, ...steps, { text: `Finished ${turn}.` });
    await pane.prompt(cue);
    await pane.sees(`Finished ${turn}.`);
  }

  /** Waits for the app and Radicale to show just these, with ▶ for in progress and ✓ for done. */
  async function shows(...expected: string[]) {
    const marks = { pending: "", in_progress: "▶ ", completed: "✓ " };
    const inApp = async () =>
      (await lists()).flatMap(({ todos }) => todos.map((one) => marks[one.status] + one.text));
    await expect.poll(async () => (await inApp()).sort()).toEqual(expected.toSorted());
    await mirrorIs(phone, "current");
    const mirrored = ours().map(
      ({ title, status }) => (status === "COMPLETED" ? "✓ " : "") + title.replace(/\[app·[\da-f]{4}\] /, ""),
    );
    expect(mirrored.sort()).toEqual(expected.toSorted());
    expect(theirs()).toEqual(original);
  }
  return { sandbox, server, phone, pane, lists, ours, play, shows };
}

test("TodoWrite's todos appear, advance unheard, and vanish at kill -9", async () => {
  const { server, phone, pane, lists, ours, play, shows } = await start("--tools", TODO_WRITE);
  await play(write(["Write 코드", "in_progress"], ["Test it", "pending"]));
  await shows("▶ Write 코드", "Test it");
  const [session, [list]] = [await phone.session({ pane: pane.id }), await lists()];
  expect(list.sessionId).toBe(session.id);
  expect(ours()[0]).toMatchObject({
    title: `▶ [app·${list.id.slice(0, 4)}] Write 코드`,
    note: `${list.id.slice(0, 8)}#1\n${server.url}/sessions/${session.id}`,
  });

  await server.stop();
  await play(write(["Write 코드", "completed"], ["Test it", "in_progress"]));
  await server.start();
  await shows("✓ Write 코드", "▶ Test it");
  process.kill(await pane.pid(), "SIGKILL");
  await shows();
});

test("tasks appear, advance, vanish at exit, and come back with --continue", async () => {
  const { sandbox, pane, play, shows } = await start("--tools");
  await play(create("One"), create("Two"), create("Three"), update("1", "in_progress"));
  await shows("▶ One", "Two", "Three");
  await play(
    update("1", "completed"),
    update("2", "deleted"),
    update("3", "in_progress"),
    update("9", "completed"),
  );
  await shows("✓ One", "▶ Three");
  await pane.prompt("/exit");
  await shows();
  await startClaude(sandbox, { args: [...MANUAL, "--continue"] });
  await shows("✓ One", "▶ Three");
});

test("the command needs no approval, a child has its own list, and /clear ends one", async () => {
  const { sandbox, phone, pane, lists, play, shows } = await start("--rule");
  await play(bash('pocketdeck todo set "Plan" "Build"'), bash("pocketdeck todo doing 1"));
  expect(JSON.stringify(sandbox.model.requests)).toContain("three steps or more");
  await shows("▶ Plan", "Build");
  await play(bash("pocketdeck todo done 1 && pocketdeck todo doing 2"));
  await shows("✓ Plan", "▶ Build");

  let release = () => {};
  const released = new Promise((resolve) => {
    release = () => resolve({ text: "Bye." });
  });
  sandbox.model.script("Be a child", bash('pocketdeck todo set "Errand"'), () => released);
  const delegating = play(bash("claude -p --permission-mode manual 'Be a child'"));
  await phone.answer(await phone.item(), { decision: "allow" });
  await shows("✓ Plan", "▶ Build", "Errand");
  expect((await lists()).filter(({ sessionId }) => sessionId)).toMatchObject([{ todos: { length: 2 } }]);
  release();
  await delegating;
  await shows("✓ Plan", "▶ Build");

  await sandbox.pocketdeck("todo", "prune", "0");
  await shows("✓ Plan", "▶ Build");
  await pane.prompt("/clear");
  await shows();
});

test("in a real hook, the command finds the session by the payload", async () => {
  const sandbox = await testSandbox();
  const command = "CLAUDE_CODE_SESSION_ID=stale pocketdeck todo set 'From a hook'";
  const settings = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  const args = ["-p", "--output-format", "json", "--settings", settings, "Hello"];
  const { session_id: id } = JSON.parse((await sandbox.run("claude", args, { cwd: sandbox.project })).stdout);
  expect((await sandbox.pocketdeck("todo", "show", "--session", id)).stdout).toBe("1. [ ] From a hook\n");
});

test("a tool's list past the limits is cut, and says so", async () => {
  const { lists, play } = await start("--tools", TODO_WRITE);
  const steps = Array.from({ length: MAX_TODOS }, (_, at): [string, string] => [`Step ${at}`, "pending"]);
  await play(write(["가".repeat(MAX_TODO_CHARACTERS + 1), "pending"], ...steps));
  const list = await until(async () => (await lists())[0]);
  expect(list).toMatchObject({ omitted: 1, todos: { length: MAX_TODOS } });
  expect(list.todos[0].text).toBe(`${"가".repeat(MAX_TODO_CHARACTERS - 1)}…`);
});

test("a second process that leaves the same conversation takes no todos with it", async () => {
  const { sandbox, play, shows } = await start("--tools", TODO_WRITE);
  await play(write(["Stay", "in_progress"]));
  await shows("▶ Stay");
  expect((await sandbox.run("claude", ["-c", "-p", "Sum it up"], { cwd: sandbox.project })).code).toBe(0);
  await sleep(2000);
  await shows("▶ Stay");
});
