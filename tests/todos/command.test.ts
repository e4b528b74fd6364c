import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_HOOK_BYTES } from "../../shared/agents/limits.ts";
import { MAX_TODO_CHARACTERS, MAX_TODO_LISTS, MAX_TODOS } from "../../shared/todos/limits.ts";
import { testSandbox } from "../support/deck.ts";
import { CLI } from "../support/sandbox.ts";
import { AWKWARD, SESSION, todoCommand } from "./support.ts";

async function start() {
  const sandbox = await testSandbox({ homeName: "내 집's" });
  const todo = todoCommand(sandbox);
  const statuses = async () => (await todo.show()).map(({ status }) => status);
  return { sandbox, todo, statuses };
}

const refused = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });

test("with no server, a list is set, advanced, shown and cleared", async () => {
  const { todo, statuses } = await start();
  await todo("set", "a", "b", "c");
  await todo("doing", "1");
  await todo("doing", " 2 ");
  expect((await todo("done", "3")).stdout).toBe("1. [ ] a\n2. [▶] b\n3. [x] c\n");
  expect(JSON.parse((await todo("show", "--json")).stdout)).toEqual({
    todos: [
      { n: 1, text: "a", status: "pending" },
      { n: 2, text: "b", status: "in_progress" },
      { n: 3, text: "c", status: "completed" },
    ],
  });
  await todo("set", "c ", "new", "b\r\n", "c");
  expect(await statuses()).toEqual(["completed", "pending", "in_progress", "pending"]);
  await todo("set", "--", ...AWKWARD, "--force");
  expect((await todo.show()).map(({ text }) => text)).toEqual([...AWKWARD, "--force"]);
  const dashed = ["a", "- a bullet", "--json is ignored", "-h fails", "-1", "z"];
  await todo("set", ...dashed, "--json");
  expect(await todo("set", "a", "--dryrun")).toMatchObject(refused("no option --dryrun"));
  expect((await todo.show()).map(({ text }) => text)).toEqual(dashed);
  expect((await todo("set", "\x1b[2Jwiped")).stdout).not.toContain("\x1b");
  expect((await todo("clear")).stdout).toBe("No todos.\n");
});

test("a bad number or list is named, and changes nothing", async () => {
  const { sandbox, todo } = await start();
  const longest = "😀".repeat(MAX_TODO_CHARACTERS);
  const most = Array.from({ length: MAX_TODOS }, (_, at) => (at ? `step ${at}` : longest));
  expect((await todo("set", ...most)).code).toBe(0);
  const before = await todo.show();
  for (const n of ["0", "201", "-1", "1.5", "two"]) {
    expect(await todo("done", "1", n)).toMatchObject(refused(`no todo ${n}. Give a number from 1 to 200`));
  }
  expect(JSON.parse((await todo("doing", "999", "--json")).stdout).error.code).toBe("no_such_todo");
  expect(await todo("set", ...most, "more")).toMatchObject(refused("holds 200 todos, not 201"));
  expect(await todo("set", "a", `${longest}x`)).toMatchObject(refused("Todo 2 is over 500"));
  expect(await todo("set", "a", " ")).toMatchObject(refused("Todo 2 is empty"));
  expect(await todo("prune", "soon")).toMatchObject(refused('"soon" is not a number of hours'));
  const longName = todoCommand(sandbox, { CC_TODO_LIST: "x".repeat(101) });
  expect(await longName("clear")).toMatchObject(refused("CC_TODO_LIST is over 100"));
  expect(await todo.show()).toEqual(before);

  const stored = readFileSync(join(sandbox.dataDir, "todos", `${SESSION}.json`));
  for (let n = 1; n < MAX_TODO_LISTS; n++) sandbox.write(join(sandbox.dataDir, "todos", `${n}.json`), stored);
  expect(await todo("set", "a", "--session", "another")).toMatchObject(refused("todo prune"));
  expect((await todo("done", "1")).code).toBe(0);
});

test("the session comes from a hook's payload, then the flag, then the environment", async () => {
  const { sandbox, todo } = await start();
  const child = todoCommand(sandbox, { CLAUDE_CODE_SESSION_ID: "child" });
  expect(await todoCommand(sandbox, { CLAUDE_CODE_SESSION_ID: " " })("show")).toMatchObject(
    refused("no session"),
  );
  expect(await todo("set", "a", "--session", "../up")).toMatchObject(refused("A session id has"));
  await child("--session", ` ${SESSION.toUpperCase()} `, "set", "parent's");
  await todo("set", "child's", "--session", "child");

  const payload = `\uFEFF${JSON.stringify({ session_id: "child" })}\r\n`;
  await todoCommand(sandbox, { CLAUDE_PROJECT_DIR: sandbox.project }, payload)("done", "1");
  expect(await child.show()).toEqual([{ n: 1, text: "child's", status: "completed" }]);
  expect(await todoCommand(sandbox, {}, '{"session_id": "chi')("session-end")).toMatchObject(refused("JSON"));
  const tooLarge = todoCommand(sandbox, {}, " ".repeat(MAX_HOOK_BYTES + 1));
  expect(await tooLarge("session-end")).toMatchObject(refused("over 32 MB"));
  await todoCommand(sandbox, {}, payload)("session-end", "--session", SESSION);
  expect(await child.show()).toEqual([]);
  expect(await todo.show()).toEqual([{ n: 1, text: "parent's", status: "pending" }]);

  // An input that is never closed.
  const args = [CLI, "todo", "session-end", "--session", SESSION];
  expect(await once(spawn(process.execPath, args, { env: sandbox.env }), "exit")).toEqual([0, null]);
  expect(await todo.show()).toEqual([]);
});

test("a resumed session has its list back with no server, and the process that ended it does not", async () => {
  const { sandbox } = await start();
  const [first, resumed] = ["100", "200"].map((CLAUDE_PID) => todoCommand(sandbox, { CLAUDE_PID }));
  await first("set", "a", "b");
  await first("done", "1");
  await first("session-end");
  expect(await first.show()).toEqual([]);
  expect((await resumed("show")).stdout).toBe("1. [x] a\n2. [ ] b\n");
  expect((await resumed("doing", "2")).stdout).toBe("1. [x] a\n2. [▶] b\n");
  await resumed("session-end");
  expect(await resumed.show()).toEqual([]);
});

test("commands that run at once lose no change", async () => {
  const { todo, statuses } = await start();
  const numbers = Array.from({ length: 12 }, (_, at) => String(at + 1));
  await todo("set", ...numbers);
  await Promise.all(numbers.map((n) => todo("done", n)));
  expect(await statuses()).toEqual(numbers.map(() => "completed"));
});

test("a dry run prints what would change, and changes nothing", async () => {
  const { sandbox, todo, statuses } = await start();
  expect((await todo("set", "a", "--dry-run")).stdout).toBe("Would add [app·a1b2] a\n");
  expect(existsSync(sandbox.dataDir)).toBe(false);
  await todo("set", "a", "b");
  const dry = todoCommand(sandbox, { CC_TODO_DRYRUN: "1" });
  expect((await dry("doing", "2")).stdout).toBe("Would update ▶ [app·a1b2] b\n");
  expect((await dry("done", "1")).stdout).toBe("Would complete [app·a1b2] a\n");
  expect((await dry("set", "a", "b")).stdout).toBe("Nothing would change.\n");
  for (const args of [["clear"], ["session-end"], ["prune", "0"]]) {
    expect((await dry(...args)).stdout).toBe("Would remove [app·a1b2] a\nWould remove [app·a1b2] b\n");
  }
  expect((await dry("prune")).stderr).toContain("would go too");
  expect(await statuses()).toEqual(["pending", "pending"]);
});

test("prune takes old lists of dead sessions, and spares live ones however old", async () => {
  const { sandbox, todo } = await start();
  const dead = spawn(process.execPath, ["-e", ""], { env: {} });
  await once(dead, "exit");
  for (const [id, pid, hours] of [
    ["live", process.pid, 9000],
    ["old", dead.pid, 12.1],
    ["recent", dead.pid, 11.9],
  ] as const) {
    await todoCommand(sandbox, { CLAUDE_PID: String(pid) })("set", "a", "--session", id);
    const path = join(sandbox.dataDir, "todos", `${id}.json`);
    const updatedAt = Date.now() - hours * 3_600_000;
    sandbox.write(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), updatedAt }));
  }
  expect(JSON.parse((await todo("prune", "--json")).stdout)).toEqual({ pruned: ["old"] });
  expect(JSON.parse((await todo("prune", "0", "--json")).stdout)).toEqual({ pruned: ["recent"] });
  expect((await todo("show", "--session", "live")).stdout).toBe("1. [ ] a\n");
});
