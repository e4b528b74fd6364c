import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEAF_MS } from "../../server/agents/claude/screen/screen.ts";
import { listProcesses } from "../../server/platform/processes.ts";
import { paneAt } from "../support/claude.ts";
import { startDeck } from "../support/deck.ts";
import { openTerminal } from "../support/terminal.ts";
import { sleep, until } from "../support/wait.ts";

test("a session in a plain terminal goes on in tmux as it was, and that terminal is told", async () => {
  const { sandbox, model, phone } = await startDeck();
  const account = sandbox.folder(".claude-work");
  copyFileSync(join(sandbox.claudeDir, ".claude.json"), join(account, ".claude.json"));
  const env = { CLAUDE_CONFIG_DIR: account, AWS_PROFILE: "it's 한 $HOME", PS1: "$ " };
  await sandbox.run("pocketdeck", ["hooks", "install"], { env });
  const devServer = `sleep 600 && echo '${sandbox.root}'`;
  const { promise: thinking, resolve: finish } = withResolvers();
  model.script(
    "Serve it",
    { tools: [{ name: "Bash", input: { command: devServer, run_in_background: true } }] },
    () => thinking.then(() => ({ text: "Keep both?" })),
  );
  const terminal = openTerminal(sandbox, ["bash", "--norc"], { env });
  const flags = "--allowedTools Bash --disallowedTools WebFetch --permission-mode manual --model haiku";
  terminal.type(`claude ${flags} 'Serve it'\r`);
  const { id } = await phone.session({ state: "working", account });
  const route = `/api/sessions/${id}/continue`;
  expect((await phone.post(route)).body.error.code).toBe("cannot_continue");
  finish();
  await phone.session({ id, state: "idle", pane: null });
  expect((await phone.get(route)).body).toEqual({ obstacle: null, ending: [devServer] });

  // No hook tells of either change.
  terminal.type("/model sonnet");
  await terminal.sees("/model sonnet");
  terminal.type("\r");
  await terminal.sees("Switch model?");
  await sleep(DEAF_MS);
  terminal.type("\r");
  await terminal.sees("Set model to");
  terminal.type("\x1b[Z");
  await terminal.sees("accept edits on");

  const agent = [...(await listProcesses()).values()].find(({ parent }) => parent === terminal.pid);
  process.kill(agent.pid, "SIGSTOP");
  await terminal.sees("Stopped");
  expect((await phone.post(route)).body.error.message).toContain("suspended");
  terminal.type("fg\r");
  await until(async () => !(await phone.get(route)).body.obstacle);

  const states: string[] = [];
  const link = phone.socket("/api/link").on("message", (data) => states.push(String(data)));
  await until(() => states.length);
  const [first, second] = await Promise.all([phone.post(route), phone.post(route)]);
  link.terminate();
  expect(first.body).toMatchObject({ session: { id, account, cwd: sandbox.project, state: "idle" } });
  expect(second.body.session.pane).toBe(first.body.session.pane);
  expect(states.join()).not.toContain('"ended"');
  expect(await phone.sessions()).toHaveLength(1);
  await terminal.sees(`pocketdeck attach ${id}`);
  const processes = [...(await listProcesses()).values()];
  expect(processes.filter(({ parent }) => parent === terminal.pid)).toEqual([]);
  expect(
    processes.filter(({ command }) => command.includes("sleep 600") && command.includes(sandbox.root)),
  ).toEqual([]);

  const pane = paneAt(sandbox, first.body.session.pane);
  await pane.sees("accept edits on");
  model.script(
    "Both",
    { tools: [{ name: "Bash", input: { command: "printenv AWS_PROFILE" } }] },
    { text: "Kept." },
  );
  expect((await phone.post(`/api/sessions/${id}/prompt`, { id: "prompt-0001", text: "Both" })).status).toBe(
    200,
  );
  await pane.sees("Kept.");
  const request = model.requests.findLast(({ tools }) => tools?.length);
  expect(request.model).toContain("sonnet");
  expect(request.tools.map(({ name }) => name)).not.toContain("WebFetch");
  expect(JSON.stringify(request.messages)).toContain("Keep both?");
  expect(model.toolResults().at(-1)).toContain(env.AWS_PROFILE);
});

function withResolvers() {
  let resolve: () => void;
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
