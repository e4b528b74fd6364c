import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "../../../server/platform/processes.ts";
import { openStage } from "../../soak/stage.ts";
import { startDeck, testSandbox } from "../../support/deck.ts";
import { deleteDataFolder, settableClock, stopTmux, suspend } from "../../support/faults.ts";
import { liveState, startOutsideTmux } from "../../support/outside-tmux.ts";
import { startProbedServer } from "../../support/server.ts";
import { speakFrames, terminalSocket } from "../../support/terminal-client.ts";

test("with tmux stopped, sessions outside it start, ask and end as ever", async () => {
  const { sandbox, phone } = await startDeck();
  const inside = (await phone.post("/api/sessions", { cwd: sandbox.project, command: ["cat"] })).body.session;
  const resume = await stopTmux(sandbox);

  // The first meets a survey that is still waiting for tmux, and the second one that has given up.
  for (const name of ["first", "second"]) {
    const cwd = sandbox.folder(name);
    const agent = startOutsideTmux(sandbox, { cwd });
    await agent.send("SessionStart");
    expect((await phone.sessions()).map((one) => one.cwd)).toContain(cwd);
    const { printed } = await agent.ask("Bash", { command: `touch ${name}` });
    expect((await phone.answer(await phone.item(name), { decision: "allow" })).status).toBe(200);
    expect(await printed).toContain('"allow"');
    agent.kill();
    await phone.session({ cwd, state: "ended" });
    expect((await phone.get(`/api/sessions/${inside.id}/screen`)).body.error.message).toMatch(
      "not responding",
    );
  }
  expect((await liveState(phone)).staleScreens).toMatchObject([{ id: inside.id }]);

  resume();
  await expect.poll(async () => (await liveState(phone)).staleScreens).toEqual([]);
  expect((await phone.get(`/api/sessions/${inside.id}/screen`)).status).toBe(200);
  await phone.session({ id: inside.id, state: "idle", pane: inside.pane });
});

async function startWithTerminal() {
  const deck = await startDeck();
  const { session } = (await deck.phone.post("/api/sessions", { cwd: deck.sandbox.project, command: ["sh"] }))
    .body;
  const { socket } = speakFrames(terminalSocket(deck.phone, session.id), () => {});
  await once(socket, "message");
  return { ...deck, socket };
}

test("a server whose data folder is deleted stops, and `lock` waits until it has", async () => {
  const { sandbox, server, socket } = await startWithTerminal();
  const resume = suspend(sandbox, server.pid());
  await deleteDataFolder(sandbox);
  expect(await sandbox.pocketdeck("lock")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("Not confirmed"),
  });

  resume();
  expect((await sandbox.pocketdeck("lock")).stdout).toMatch(/^Locked/);
  expect(isAlive(server.pid())).toBe(false);
  expect(socket.readyState).toBe(socket.CLOSED);
  expect(server.output()).toContain("was deleted or replaced");
  expect(await sandbox.tmux("list-panes", "-a")).not.toBe("");
});

test("a deleted socket is made again, and a deleted database stops the server", async () => {
  const { sandbox, server, phone, socket } = await startWithTerminal();
  rmSync(join(sandbox.dataDir, "pocketdeck.sock"));
  expect((await sandbox.pocketdeck("lock")).stdout).toMatch(/^Locked/);
  expect(socket.readyState).not.toBe(socket.OPEN);
  expect((await phone.get("/api/sessions")).body.error.code).toBe("locked");

  rmSync(join(sandbox.dataDir, "pocketdeck.db"));
  await expect.poll(() => isAlive(server.pid())).toBe(false);
  expect(existsSync(join(sandbox.dataDir, "locked"))).toBe(true);
});

test("setting the wall clock, either way, changes no session and no card", async () => {
  const sandbox = await testSandbox();
  const clock = settableClock(sandbox);
  await sandbox.pocketdeck("hooks", "install");
  const server = await startProbedServer(sandbox, clock.probe);
  const phone = await server.pair();
  const [onPhone, atDesk] = ["one", "two"].map((name) =>
    startOutsideTmux(sandbox, { cwd: sandbox.folder(name), now: clock.now }),
  );

  for (const [seconds, restart] of [[10], [-3600], [10, true], [-10, true]] as const) {
    const { printed } = await onPhone.ask("Bash", { command: "phone" });
    await atDesk.ask("Bash", { command: "desk" });
    const items = [await phone.item("phone"), await phone.item("desk")];
    clock.step(seconds);
    if (restart) await server.stop("SIGKILL").then(server.start);
    // A new session makes the server read the process table again.
    const stage = await openStage(sandbox, `after-${seconds}-${restart}`, { now: clock.now });
    stage.report("idle");
    await phone.session({ pane: stage.pane });

    expect((await phone.sessions()).filter(({ state }) => state === "ended")).toEqual([]);
    const { body } = await phone.answer(items[0], { decision: "allow" });
    expect(body.item.outcome?.delivery, `${seconds} s: ${JSON.stringify(body)}`).toBe("taken");
    expect(await printed).toContain('"allow"');
    expect((await phone.inbox()).map(({ id }) => id)).toEqual([items[1].id]);
    atDesk.report("busy");
    await expect.poll(phone.inbox).toEqual([]);
  }
});
