import { join } from "node:path";
import { expect, test } from "vitest";
import { appleReminders } from "../../server/todos/reminders/reminders.ts";
import { MAX_TODO_CHARACTERS } from "../../shared/todos/limits.ts";
import { testSandbox } from "../support/deck.ts";
import { startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { addReminder, emptyWorld, runOsascript } from "./reminders-model.mjs";
import { AWKWARD, doctorOnMirror, fakeReminders, mirrorIs, todoCommand } from "./support.ts";

async function start({ settings = {}, env = {} } = {}) {
  const sandbox = await testSandbox({ env });
  const reminders = fakeReminders(sandbox, settings);
  const server = await startServer(sandbox);
  const phone = await server.pair();
  const todo = todoCommand(sandbox);
  const mirrored = async (...args: string[]) => {
    expect((await todo(...args)).stderr).toBe("");
    await mirrorIs(phone, "current");
  };
  return { sandbox, reminders, server, phone, todo, mirrored };
}

test("todos arrive as typed, only differences are written, and edits by hand are repaired", async () => {
  const { reminders, server, phone, mirrored } = await start();
  await mirrorIs(phone, "unused");
  expect(reminders.world().runs).toBe(0);

  await mirrored("set", ...AWKWARD);
  expect(reminders.world().lists).toMatchObject([{ name: "Claude Code", color: "#FF9500" }]);
  expect(reminders.titles()).toEqual(AWKWARD.map((text) => `[app·a1b2] ${text}`));
  expect(reminders.items()[1].body).toBe(`a1b2c3d4#2\n${server.url}/todos`);

  const { runs, writes } = reminders.world();
  await mirrored("set", ...AWKWARD);
  expect(reminders.world().runs).toBe(runs);
  await mirrored("done", "2");
  expect(reminders.world().writes).toBe(writes + 1);

  reminders.byHand(({ lists: [list] }) => {
    Object.assign(list.reminders[1], { name: "edited", completed: false, body: "mine\na1b2c3d4#2" });
    list.reminders.pop();
  });
  await mirrored("doing", "1");
  expect(reminders.items()).toMatchObject([
    { name: `▶ [app·a1b2] ${AWKWARD[0]}`, flagged: true, completed: false },
    { name: `[app·a1b2] ${AWKWARD[1]}`, flagged: false, completed: true },
    { name: `[app·a1b2] ${AWKWARD[2]}` },
    { name: `[app·a1b2] ${AWKWARD[3]}` },
  ]);
});

test("others' items are never touched, and prune takes only old ones of dead sessions", async () => {
  const { sandbox, reminders, mirrored } = await start({ settings: { list: " Plans " } });
  const old = { modifiedAt: 0 };
  reminders.byHand((world) => {
    world.lists.push({ name: "plans", reminders: [] }, { name: "Home", reminders: [] });
    const [plans, home] = world.lists;
    addReminder(world, plans, { name: "[app·dead] left over", body: "deadbeef#1", ...old });
    addReminder(world, plans, { name: "[app·beef] another Mac's", body: "beefcafe#1" });
    addReminder(world, plans, { name: "[app·a1b2] a", ...old });
    addReminder(world, plans, { name: "Review", body: "issue#12\ndeadbeef#2\nsee a1b2c3d4#1", ...old });
    addReminder(world, home, { name: "[app·a1b2] a copy", body: "a1b2c3d4#1", ...old });
  });
  const [[leftOver, ...others], home] = [reminders.items("plans"), reminders.items("Home")];
  await mirrored("set", "a");
  expect(reminders.items("plans")).toMatchObject([leftOver, ...others, { name: "[app·a1b2] a" }]);
  await todoCommand(sandbox, { CC_TODO_LIST: "일" })("doing", "1");
  await mirrored("prune");
  expect(reminders.items("plans")).toEqual(others);
  expect(reminders.titles("일")).toEqual(["▶ [app·a1b2] a"]);
  await mirrored("session-end");
  expect([reminders.items("일"), reminders.items("plans"), reminders.items("Home")]).toEqual([
    [],
    others,
    home,
  ]);
});

test("a denial, a timeout, a hang and a stopped server hold no command up and lose no todo", async () => {
  const { sandbox, reminders, server, phone, todo } = await start();
  reminders.fail(-1743);
  await todo("set", "a", "b");
  expect((await mirrorIs(phone, "failing", "reminders_denied")).problem.message).toContain("Automation");
  reminders.fail(-1712);
  expect((await mirrorIs(phone, "failing", "reminders_timeout")).problem.message).toContain("quit Reminders");
  reminders.fail(null);
  await mirrorIs(phone, "current");
  expect(reminders.titles()).toEqual(["[app·a1b2] a", "[app·a1b2] b"]);
  expect(await doctorOnMirror(sandbox)).toMatchObject({ status: "ok" });

  reminders.hang(true);
  await phone.post("/api/todos/mirror/retry");
  expect(await doctorOnMirror(sandbox)).toMatchObject({
    status: "warning",
    summary: expect.stringContaining("has not answered"),
  });
  expect((await todo("done", "1")).code).toBe(0);
  expect((await phone.get("/api/todos")).body.lists[0].todos[0].status).toBe("completed");
  await server.stop();
  reminders.hang(false);
  await todo("session-end");
  await todo("set", "c", "--session", "ffff");
  await server.start();
  await expect.poll(() => reminders.titles()).toEqual(["[app·ffff] c"]);
});

test("a list's name in another letter case is the same list, and one that is not in use is not read", async () => {
  const { sandbox, reminders, phone } = await start();
  const setIn = async (CC_TODO_LIST: string, text: string) => {
    await todoCommand(sandbox, { CC_TODO_LIST })("set", text);
    await mirrorIs(phone, "current");
  };
  await setIn("work", "a");
  expect(reminders.world().runs).toBe(2);
  await setIn("Work", "b");
  expect(reminders.titles("work")).toEqual(["[app·a1b2] b"]);
});

test("a long list of the longest todos is written, and rewritten", async () => {
  const { reminders, mirrored } = await start();
  for (const emoji of ["😀", "😎"]) {
    const texts = Array.from({ length: 30 }, () => emoji.repeat(MAX_TODO_CHARACTERS));
    await mirrored("set", ...texts);
    expect(reminders.titles()).toEqual(texts.map((text) => `[app·a1b2] ${text}`));
  }
});

test("a restart rewrites no link while the tunnel is still down", async () => {
  const sandbox = await testSandbox();
  const reminders = fakeReminders(sandbox);
  await todoCommand(sandbox)("set", "a");
  const first = await startServer(sandbox, ["--public-url", "https://mac.example.com"]);
  await mirrorIs(await first.pair(), "current");
  await first.stop();
  const { writes } = reminders.world();
  sandbox.write(join(sandbox.bin, "tailscale"), "#!/bin/sh\nexit 1\n", 0o755);
  await startServer(sandbox, ["--tunnel", "tailscale"]);
  await until(async () => (await doctorOnMirror(sandbox)).status === "ok");
  expect(reminders.world().writes).toBe(writes);
  expect(reminders.items()[0].body).toBe("a1b2c3d4#1\nhttps://mac.example.com/todos");
});

test("a server in a dry run prints what would change, and writes nothing", async () => {
  const { sandbox, reminders, server } = await start({ env: { CC_TODO_DRYRUN: "1", CC_TODO_LIST: "Work" } });
  await todoCommand(sandbox, { CC_TODO_DRYRUN: "", CC_TODO_LIST: "" })("set", "a");
  await until(() => server.output().includes("Work: Would add [app·a1b2] a"));
  expect(reminders.world()).toMatchObject({ writes: 0, lists: [] });
});

test("the script stops rather than act on a list that changed under it", async () => {
  const world = emptyWorld();
  const list = { name: "L", reminders: [] };
  world.lists.push(list);
  addReminder(world, list, { name: "theirs" });
  addReminder(world, list, { name: "ours", body: "abcd#1" });
  const shifting = (sent: number) => sent === 2 && list.reminders.reverse();
  const read = appleReminders(async (args) => runOsascript(world, args, shifting)).read("L");
  await expect(read).rejects.toThrow("changed while it was read");

  const backend = appleReminders(async (args) => runOsascript(world, args));
  const [from] = await backend.read("L");
  list.reminders[0].body = "now mine";
  await expect(backend.write("L", [{ from }])).rejects.toThrow("changed while it was written");
  expect(world.writes).toBe(0);
});
