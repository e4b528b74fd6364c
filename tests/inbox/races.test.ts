// Each way of answering, once on the real CLI. The orders of events are in agents/claude/requests/.
import { join } from "node:path";
import { expect, test } from "vitest";
import { gated, startWithClaude } from "../support/asking.ts";
import { sitAt, startClaude, WITH_MCP } from "../support/claude.ts";
import { bash, tool } from "../support/model.ts";
import { sleep, until } from "../support/wait.ts";

const taken = { status: 200, body: { item: { outcome: { delivery: "taken" } } } };
const refused = (code: string) => ({ status: 409, body: { error: { code } } });

test("a request gets one answer: the first device's, or the terminal's, or none if its agent is killed", async () => {
  const { sandbox, server, phone, pane, play, state, made } = await startWithClaude();
  const tablet = await server.pair("approve");
  await play(bash("touch raced"), bash(gated("go", "ran")), bash("touch next"));
  const raced = await phone.item();
  const replies = await Promise.all([
    phone.answer(raced, { decision: "allow" }),
    tablet.answer(raced, { decision: "deny" }),
  ]);
  const [winner, loser] = replies.sort((a, b) => a.status - b.status);
  expect(winner).toMatchObject(taken);
  expect(loser).toMatchObject(refused("already_answered"));
  expect(loser.body.item.outcome.deviceId).toBe(winner.body.item.outcome.deviceId);

  // After a Yes in the terminal, a late answer touches neither the tool nor the next dialog.
  const late = await phone.item("until");
  expect(made("raced")).toBe(winner.body.item.outcome.answer.decision === "allow");
  await pane.choose("1");
  await until(async () => !(await pane.screen()).includes("Do you want"));
  expect(await phone.answer(late, { decision: "deny" })).toMatchObject(refused("answered_elsewhere"));
  sandbox.write(join(sandbox.project, "go"), "");
  const next = await phone.item("touch next");
  expect(made("ran")).toBe(true);
  expect(await phone.answer(late, { decision: "allow" })).toMatchObject(refused("answered_elsewhere"));
  await pane.sees("Do you want");
  expect(await phone.inbox()).toEqual([next]);
  await pane.choose("Escape");
  await state("idle");
  expect(await phone.answer(next, { decision: "allow" })).toMatchObject(refused("answered_elsewhere"));

  // Of two sessions in one folder, only the one that asks waits.
  const other = await startClaude(sandbox);
  await play(bash("touch never"));
  const item = await phone.item();
  expect(item.sessionId).toBe((await state("waiting")).id);
  await phone.session({ pane: other.id, state: "idle" });
  process.kill(await pane.pid(), "SIGKILL");
  await phone.session({ id: item.sessionId as string, state: "ended" });
  expect(await phone.inbox()).toEqual([]);
  expect(await phone.answer(item, { decision: "allow" })).toMatchObject(refused("item_gone"));
  expect(["next", "never"].filter(made)).toEqual([]);
});

test("requests pending together in one session are each answered on their own", async () => {
  const { sandbox, model, phone, pane, play, state, statusOf } = await startWithClaude({ args: WITH_MCP });
  const waitFor = join(sandbox.root, "go");
  const titles = ["apples", "beans", "carrots"];
  // Until Claude Code has read the server's list of tools, it calls them one at a time.
  for (let turn = 1; !JSON.stringify(model.requests).includes("mcp__notes__save"); turn++) {
    await play({ text: `Ready ${turn}.` });
    await phone.reply(`Ready ${turn}.`);
  }
  await play({ tools: titles.map((title) => ({ name: "mcp__notes__save", input: { title, waitFor } })) });
  const items = await until(async () => (await phone.inbox()).length === 3 && phone.inbox());
  const screen = await pane.sees("1 of 3");
  const dialog = screen.slice(screen.indexOf("1 of 3"));
  const titleOf = (item) => item.detail.fields[0].value;
  const onTop = items.find((item) => dialog.includes(titleOf(item)));
  const [second, third] = items.filter((item) => item !== onTop);

  // The tool is still running and the file still says "waiting": only the screen tells.
  await pane.choose("1");
  await expect.poll(() => statusOf(onTop)).toBe("answered-elsewhere");
  expect(await phone.inbox()).toEqual([second, third]);

  expect(await phone.answer(third, { decision: "deny", message: "Not that one." })).toMatchObject(taken);
  expect(await phone.inbox()).toEqual([second]);
  expect(await phone.answer(second, { decision: "allow" })).toMatchObject(taken);
  sandbox.write(waitFor, "");
  await state("idle");
  expect(model.toolResults().sort()).toEqual(
    ["Not that one.", `Saved ${titleOf(onTop)}`, `Saved ${titleOf(second)}`].sort(),
  );
});

test("a background subagent is held for the phone, until someone sits down at its terminal", async () => {
  const { sandbox, model, phone, pane, play, state, made } = await startWithClaude();
  model.script("Make the files", bash("touch held"), bash("touch released"));
  await play(
    tool("Agent", {
      description: "Files",
      prompt: "Make the files",
      subagent_type: "general-purpose",
      run_in_background: true,
    }),
  );
  const held = await phone.item("touch held");
  expect(held.detail).toMatchObject({ agent: "general-purpose" });
  await state("waiting");
  await sleep(2000);
  expect(await pane.screen()).not.toContain("Do you want");
  expect(await phone.answer(held, { decision: "allow" })).toMatchObject(taken);

  const released = await phone.item("touch released");
  expect(made("held")).toBe(true);
  await sitAt(sandbox, pane);
  await pane.sees("Do you want");
  await expect.poll(phone.inbox).toMatchObject([{ id: released.id, path: "screen" }]);
  expect((await phone.answer(released, { decision: "deny", message: "No." })).body.error.code).toBe(
    "bad_answer",
  );
  expect(await phone.answer(released, { decision: "allow" })).toMatchObject(taken);
  await until(() => made("released"));
  await state("idle");
  await pane.sees("manual mode on");
});

test("a request outlives kill -9 of the server, unless the terminal answered it meanwhile", async () => {
  const { model, server, phone, pane, play, state, made, statusOf } = await startWithClaude();
  await play(bash("touch first"), bash("touch twice"), bash("touch twice"));
  const first = await phone.item();
  await server.stop("SIGKILL");
  await server.start();
  expect(await phone.inbox()).toEqual([first]);
  // Only the hook can carry a reason.
  expect(await phone.answer(first, { decision: "deny", message: "Still here." })).toMatchObject(taken);

  const stale = await phone.item("touch twice");
  expect(model.toolResults()).toEqual(["Still here."]);
  await pane.sees("Do you want");
  // Only the time at which it began tells the next dialog from this one.
  await sleep(1200);
  await server.stop("SIGKILL");
  await pane.choose("1");
  await until(() => model.toolResults().length === 2);
  await pane.sees("Do you want");
  await sleep(500);
  await server.start();
  expect(await statusOf(stale)).toBe("answered-elsewhere");
  const fresh = await phone.item("touch twice");
  expect(fresh).toMatchObject({ kind: "permission", path: "screen" });
  expect(await phone.answer(fresh, { decision: "allow" })).toMatchObject(taken);
  await state("idle");
  expect([made("first"), made("twice"), model.toolResults().length]).toEqual([false, true, 3]);
});
