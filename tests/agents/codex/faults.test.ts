import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Connection, findSocket } from "../../../server/agents/codex/app-server/connection.ts";
import { daemonPids } from "../../../server/agents/codex/selftest/account.ts";
import { type AgentDeck, startAgentDeck } from "../../support/agent-deck.ts";
import { gated, waitsAt } from "../../support/asking.ts";
import { atRest, startCodex } from "../../support/codex.ts";
import { bash, tool } from "../../support/model.ts";
import { startOutsideTmux } from "../../support/outside-tmux.ts";
import { openTerminal } from "../../support/terminal.ts";
import { until } from "../../support/wait.ts";

let deck: AgentDeck;
beforeAll(async () => {
  deck = await startAgentDeck(startCodex, { codex: true });
});
afterAll(() => deck?.sandbox.dispose());

const signalDaemon = (signal: NodeJS.Signals) => process.kill(daemonPids(deck.sandbox.codexDir)[0], signal);

test("a failed turn is an error, and the next turn clears it", async () => {
  await deck.play({ status: 500 });
  expect((await deck.state("error")).reason).toContain("high demand");
  await deck.play({ text: "Back again." });
  await deck.phone.reply("Back again.");
});

test("while the app server hangs, its session says so, nothing is sent, and Claude Code's go on", async () => {
  await deck.play(bash("echo ran >> hung"));
  const item = await deck.phone.item("hung");
  signalDaemon("SIGSTOP");
  const refused = Promise.all([deck.phone.answer(item, { decision: "deny" }), deck.send("Never sent.")]);

  const { printed } = await startOutsideTmux(deck.sandbox).ask("Bash", { command: "make other" });
  await deck.phone.answer(await deck.phone.item("make other"), { decision: "allow" });
  expect(await printed).toContain('"allow"');

  expect((await refused).map(({ body }) => body.error.code)).toEqual([
    "agent_unreachable",
    "agent_unreachable",
  ]);
  await deck.state("error", "Codex's app server does not answer");
  signalDaemon("SIGCONT");
  await deck.state("waiting", item.title);
  expect((await deck.phone.answer(item, { decision: "allow" })).status).toBe(200);
  await deck.state("idle", "Finished");
  expect(readFileSync(join(deck.sandbox.project, "hung"), "utf8")).toBe("ran\n");
  expect(deck.prompts().join()).not.toContain("Never sent.");
});

test("after the app server is killed and another starts, the same session goes on, and an old card answers nothing", async () => {
  await deck.play(bash("touch before"));
  const old = await deck.phone.item("before");
  signalDaemon("SIGKILL");
  expect((await deck.state("error")).reason).toContain("not running");
  expect((await deck.stored(old)).status).toBe("gone");

  await deck.sandbox.run("codex", ["app-server", "daemon", "start"]);
  await deck.state("idle", "Interrupted");
  await deck.send(deck.cue(bash("touch after")));
  const fresh = await deck.phone.item("after");
  expect((await deck.phone.answer(old, { decision: "allow" })).status).toBe(409);
  await deck.phone.answer(fresh, { decision: "allow" });
  await deck.state("idle", "Finished");
  expect([deck.made("before"), deck.made("after")]).toEqual([false, true]);
});

test("a thread that its terminal had left is no session after the app server restarts", async () => {
  await atRest(deck.pane);
  await deck.pane.prompt("/clear");
  await deck.state("idle", "Ready for a prompt");
  await deck.play({ text: "Afresh." });
  await deck.phone.reply("Afresh.");
  await deck.sandbox.run("codex", ["app-server", "daemon", "restart"]);
  const again = deck.cue({ text: "Still here." });
  await until(async () => (await deck.send(again, "again")).status === 200);
  await deck.pane.sees("Still here.");
  await deck.phone.reply("Still here.");
  const sessions = await deck.phone.sessions();
  expect(sessions.filter(({ agent }) => agent === "codex")).toMatchObject([{ id: deck.id }]);
});

test("our connecting leaves alone the name under which Codex speaks to its model", async () => {
  await deck.server.stop();
  await deck.server.start();
  await until(async () => (await deck.phone.post(`/api/sessions/${deck.id}/interrupt`)).status === 200);
  const probe = new Connection(await findSocket(deck.sandbox.codexDir), () => {});
  await probe.opened();
  const welcome = await probe.call("initialize", {
    clientInfo: { name: "codex_app_server_daemon", version: "1" },
  });
  probe.close();
  expect(welcome.userAgent).toMatch(/^codex-tui\/.*\(codex-tui; [\d.]+\)$/);
});

test("Stop ends a command that began while the server was down, and spares an earlier turn's", async () => {
  const [earlier, present] = ["earlier", "present"].map((name) => join(deck.sandbox.root, name));
  const start = (gate: string, yield_time_ms: number) =>
    tool("exec_command", { cmd: gated(gate, "/dev/null"), yield_time_ms });
  await deck.play(start(earlier, 250), { text: "It is serving." });
  await deck.phone.reply("It is serving.");
  await deck.server.stop();
  await deck.pane.prompt(deck.cue(start(present, 30_000), () => new Promise(() => {})));
  await until(() => waitsAt(present));
  await deck.server.start();
  await until(async () => (await deck.phone.post(`/api/sessions/${deck.id}/interrupt`)).body.stopped);
  await expect.poll(() => waitsAt(present)).toBe(false);
  expect(await waitsAt(earlier)).toBe(true);
});

test("a session in a plain terminal takes a prompt, and ends when that quits", async () => {
  const cwd = deck.sandbox.folder("plain");
  const terminal = openTerminal(deck.sandbox, [join(deck.sandbox.bin, "codex")], { cwd });
  await terminal.sees("for agents");
  const { id } = await deck.phone.session({ cwd, agent: "codex", pane: null, state: "idle" });
  await deck.phone.post(`/api/sessions/${id}/prompt`, { id: "one", text: deck.cue({ text: "Heard." }) });
  await terminal.sees("Heard.");
  await deck.phone.session({ id, reason: "Finished" });
  terminal.type("\x04");
  await deck.phone.session({ id, state: "ended" });
});

test("ending a session stops its turn and its command, which the app server would carry on with", async () => {
  const asked = () => deck.sandbox.model.requests.length;
  const gate = join(deck.sandbox.project, "gate");
  const isRunning = () => waitsAt(gate);
  await deck.play(bash(gated(gate, "passed")), bash("touch next"));
  await deck.phone.answer(await deck.phone.item("until"), { decision: "allow" });
  await until(isRunning);
  await deck.send(deck.cue({ text: "Queued." }));
  const before = asked();
  expect((await deck.phone.request("DELETE", `/api/sessions/${deck.id}`)).status).toBe(200);
  await deck.state("ended");
  await expect.poll(isRunning).toBe(false);
  const conversation = async () =>
    JSON.stringify((await deck.phone.get(`/api/sessions/${deck.id}/conversation`)).body);
  await expect.poll(conversation).toMatch(/interrupted/i);
  expect(asked()).toBe(before);
});

test("a session that is ended while the app server hangs says that its turn may go on", async () => {
  const cwd = deck.sandbox.folder("unstopped");
  const pane = await startCodex(deck.sandbox, { cwd });
  await pane.prompt(deck.cue(bash("touch unstopped")));
  const { sessionId: id } = await deck.phone.item("unstopped");
  signalDaemon("SIGSTOP");
  await deck.phone.session({ id, state: "error" });
  await deck.phone.request("DELETE", `/api/sessions/${id}`);
  expect((await deck.phone.session({ id, state: "ended" })).reason).toContain("may go on");
});
