import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { TURN_SETTLE_MS } from "../../shared/inbox/limits.ts";
import { GATHER_REPLIES_MS } from "../../shared/inbox/push/limits.ts";
import { type Pane, sitAt, startClaude } from "../support/claude.ts";
import { bash, type Step, textOf, tool } from "../support/model.ts";
import { startPushService } from "../support/push-service.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { type Client, type Server, startServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";

/** By then a push that was going to come has come. */
const QUIET_MS = TURN_SETTLE_MS + GATHER_REPLIES_MS + 1000;

let sandbox: Sandbox;
let server: Server;
let pane: Pane;
let phone: Client;
let approver: Client;
let pushes: ReturnType<Awaited<ReturnType<typeof startPushService>>["subscribe"]>;
let turn = 0;

const git = (...args: string[]) =>
  sandbox.run("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
    cwd: sandbox.project,
  });
const nextPush = async () => (await pushes.next()).payload.notification;
const prompts = () =>
  sandbox.model.requests
    .findLast(({ tools }) => tools?.length)
    .messages.filter(({ role }) => role === "user")
    .map(textOf);

async function play(...steps: Step[]) {
  const cue = `Turn ${++turn}.`;
  sandbox.model.script(cue, ...steps);
  await pane.prompt(cue);
}

async function expectNoPush() {
  const before = pushes.received.length;
  await sleep(QUIET_MS);
  expect(pushes.received.slice(before)).toEqual([]);
}

/** The user's own hooks: one sends the agent back to work once, and one allows what it is asked. */
const OWN_HOOKS = {
  Stop: `grep -q 'Not yet' && { sleep 2; echo 'Go on' >&2; exit 2; }; exit 0`,
  PermissionRequest: `echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'`,
};

beforeAll(async () => {
  sandbox = await createSandbox({ env: { CLAUDE_CODE_MAX_RETRIES: "0" } });
  pushes = (await startPushService(sandbox)).subscribe();
  const hooks = Object.entries(OWN_HOOKS).map(([event, command]) => [
    event,
    [{ hooks: [{ type: "command", command }] }],
  ]);
  sandbox.write(
    join(sandbox.claudeDir, "settings.json"),
    JSON.stringify({ hooks: Object.fromEntries(hooks) }),
  );
  await sandbox.pocketdeck("hooks", "install");
  sandbox.write(join(sandbox.project, "old.txt"), "old\n");
  await git("init");
  await git("add", ".");
  await git("commit", "-m", "Start");
  sandbox.write(join(sandbox.project, "mine.txt"), "From before the turn\n");
  [server, pane] = await Promise.all([startServer(sandbox), startClaude(sandbox)]);
  [phone, approver] = await Promise.all([server.pair(), server.pair("approve")]);
  await phone.post("/api/push/subscription", pushes.subscription);
}, 120_000);
afterAll(() => sandbox.dispose());

test("a turn's last message is an item with what the turn changed, and its end is pushed", async () => {
  const text = `${"The parser has a new **core**. ".repeat(200)}\n\nKeep \`API_TOKEN=abc123def456\`, or drop it?`;
  await play(
    tool("Write", { file_path: join(sandbox.project, "새 파일.txt"), content: "new\n" }),
    bash("sleep 2; rm old.txt"),
    { text },
  );
  // The two requests were settled by the user's own hook, and rang nobody.
  const push = await nextPush();
  expect(push.body).toMatch(/Keep API_TOKEN=•••, or drop it\?$/);
  const { id } = await phone.reply();
  expect(push.navigate).toMatch(`/inbox/${id}`);
  const files = [
    { path: "old.txt", status: "deleted" },
    { path: "새 파일.txt", status: "untracked" },
  ];
  await expect
    .poll(async () => (await phone.reply()).detail)
    .toEqual({ text, abridged: false, changes: { files, more: 0, commits: 0 } });
  expect((await approver.reply()).detail).toMatchObject({ abridged: true, changes: null });
  expect(await phone.sessions()).toMatchObject([{ state: "idle" }]);
});

test("a local command rings nobody, and a restart neither loses the reply nor pushes it again", async () => {
  const item = await phone.reply();
  await pane.prompt("/context");
  await pane.sees("/context all to expand");
  await expectNoPush();
  await server.stop("SIGKILL");
  await server.start();
  await pane.prompt("/context");
  await expectNoPush();
  expect(await phone.replies()).toEqual([item]);
});

test("an answer needs full access, stays open if it cannot be sent, and of two at once one is sent", async () => {
  const item = await phone.reply();
  expect((await approver.answer(item, { message: "Drop it" })).status).toBe(403);
  expect((await phone.answer(item, { message: "Drop\u001b it" })).body.error.code).toBe("bad_answer");
  await pane.press("-l", "half a thought");
  await pane.sees("half a thought");
  expect((await phone.answer(item, { message: "Drop it" })).body.error.code).toBe("prompt_in_use");
  expect(await phone.replies()).toEqual([item]);
  await pane.press("C-u");
  await until(async () => !(await pane.screen()).includes("half a thought"));

  const messages = ["Choice one", "Choice two"];
  const answers = await Promise.all(messages.map((message) => phone.answer(item, { message })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  const message = messages[answers.findIndex(({ status }) => status === 200)];
  expect((await phone.answer(item, { message })).body.item.outcome).toMatchObject({ delivery: "taken" });
  expect((await nextPush()).body).toBe("Done.");
  expect(
    prompts()
      .join()
      .match(/Choice \w+/g),
  ).toEqual([message]);
  expect(JSON.stringify((await approver.get(`/api/inbox/${item.id}`)).body)).not.toContain(message);
});

test("a prompt at the desk ends the reply, and a turn that is sent back to work is pushed only at its real end", async () => {
  const earlier = await phone.reply();
  sandbox.model.script("Go on", { text: "Now it is done." });
  await play({ text: "Not yet" });
  expect((await nextPush()).body).toBe("Now it is done.");
  expect((await phone.get(`/api/inbox/${earlier.id}`)).body.item.status).toBe("answered-elsewhere");
  expect((await approver.answer(await phone.reply(), { decision: "dismiss" })).status).toBe(200);
  expect(await phone.replies()).toEqual([]);
});

test("a dev server hides neither its own turn's end nor a later one, nor a failure", async () => {
  await play(bash("sleep 600", { run_in_background: true }), { text: "It is serving." });
  expect((await nextPush()).body).toBe("It is serving.");
  await play({ text: "Still serving. What next?" });
  expect((await nextPush()).body).toBe("Still serving. What next?");
  expect(await phone.replies()).toHaveLength(1);
  await phone.session({ state: "idle" });
  await play({ status: 429 });
  expect((await nextPush()).body).toBe("Rate limit reached");
});

test("a turn that ends while the server is down is told of when it is back", async () => {
  await server.stop();
  await play({ text: "Anyone there?" });
  await pane.sees("Anyone there?");
  await server.start();
  expect((await nextPush()).body).toBe("Anyone there?");
});

test("a prompt at the desk ends the reply, also when its event is lost", async () => {
  await play({ text: "Shall I build it?" });
  expect((await nextPush()).body).toBe("Shall I build it?");
  const earlier = await phone.reply("Shall I build it?");
  let finish: ((step: Step) => void) | undefined;
  process.kill(server.pid(), "SIGSTOP");
  try {
    // With this note there, the hook script sends nothing to a suspended server.
    sandbox.write(join(sandbox.dataDir, "spool", "unanswered"), "");
    await play(() => new Promise((resolve) => (finish = resolve)));
    await until(() => finish);
  } finally {
    process.kill(server.pid(), "SIGCONT");
  }
  const statusOf = async () => (await phone.get(`/api/inbox/${earlier.id}`)).body.item.status;
  await expect.poll(statusOf).toBe("answered-elsewhere");
  finish?.({ text: "It is built." });
  expect((await nextPush()).body).toBe("It is built.");
});

test("a turn that is watched, in a page or at the desk, leaves no item and rings nobody", async () => {
  const page = phone.socket("/api/link");
  const { id } = await phone.session({ state: "idle" });
  await until(() => page.readyState === page.OPEN);
  const touching = setInterval(() => page.send(JSON.stringify({ type: "attention", sessionId: id })), 300);
  await play({ text: "Seen in the page." });
  await pane.sees("Seen in the page.");
  await expectNoPush();
  clearInterval(touching);
  page.close();

  const desk = await sitAt(sandbox, pane);
  await sleep(TURN_SETTLE_MS);
  await play({ text: "Seen at the desk." });
  await pane.sees("Seen at the desk.");
  const typing = setInterval(() => desk.write("x"), 300);
  await expectNoPush().finally(() => clearInterval(typing));
  expect(await phone.replies()).toEqual([]);
});
