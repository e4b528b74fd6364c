import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { FAR_WRITE_FRESH_MS } from "../../shared/machines/forwarding/limits.ts";
import { isServedToHome } from "../../shared/machines/forwarding/reach.ts";
import { ownId } from "../../shared/machines/ids.ts";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import { createPasskey } from "../access/authenticator.ts";
import { TABLE, wireFor } from "../access/raw-request.ts";
import { jsonSchemaOf, sampleOf } from "../access/samples.ts";
import { openSocket } from "../access/sockets.ts";
import { startDevServer } from "../sessions/previews/support.ts";
import { startClaude } from "../support/claude.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { settableClock, suspend } from "../support/faults.ts";
import { startMachines } from "../support/machines.ts";
import { bash } from "../support/model.ts";
import { startPushService } from "../support/push-service.ts";
import { createSandbox } from "../support/sandbox.ts";
import { type Client, clientFor } from "../support/server.ts";
import { speakFrames, terminalSocket } from "../support/terminal-client.ts";
import { sleep, until } from "../support/wait.ts";
import { attach } from "../terminal/support.ts";

const HOUR_S = 3600;

type Deck = Awaited<ReturnType<typeof startMachines>>;
type Far = Deck["far"][number];
let deck: Deck;
let phone: Deck["home"]["phone"];
let clock: ReturnType<typeof settableClock>;
let pushService: Awaited<ReturnType<typeof startPushService>>;

// The home adds far1. far2 joins, and its clock can be set.
beforeAll(async () => {
  deck = await startMachines({
    count: 2,
    direction: ["add", "join"],
    async sandbox(index) {
      const sandbox = await createSandbox();
      if (index === 0) pushService = await startPushService(sandbox);
      return sandbox;
    },
  });
  phone = deck.home.phone;
  const { sandbox, server } = deck.far[1];
  clock = settableClock(sandbox);
  await server.stop();
  sandbox.env.NODE_OPTIONS = `--import=${JSON.stringify(clock.probe)}`;
  await server.start();
  delete sandbox.env.NODE_OPTIONS;
});
afterAll(() => deck?.dispose());
beforeEach(async () => {
  for (const far of deck.far) far.link.heal();
  await Promise.all(deck.far.map(answers));
});

const codeOf = async (reply) => (await reply).body.error?.code ?? "ok";
const answers = (far: Far) =>
  until(async () => (await phone.get(`/api/sessions?machine=${far.name}`)).status === 200);
const auditOf = async ({ sandbox }: Pick<Far, "sandbox">) =>
  JSON.parse((await sandbox.pocketdeck("audit", "--json")).stdout).entries;

const writeIsOnItsWay = () =>
  until(async () => (await phone.get("/api/audit?limit=1")).body.entries[0].outcome === "unfinished");

async function launch(far: Far, ...command: string[]) {
  const { body } = await phone.post("/api/sessions", {
    machine: far.name,
    cwd: far.sandbox.project,
    command,
  });
  return phone.session({ id: body.session.id, stale: undefined });
}

async function ask(far: Far, command: string) {
  const printed = fakeAgent(far.sandbox).ask(command);
  return { printed, item: await phone.item(command) };
}

async function terminalOf(client: Client, sessionId: string) {
  let output = "";
  const link = speakFrames(terminalSocket(client, sessionId), (bytes) => {
    output = (output + bytes).slice(-100_000);
  });
  await until(() => output);
  return { ...link, output: () => output };
}

describe.each([
  ["that the home added", 0],
  ["that joined", 1],
])("a machine %s", (_, at) => {
  test("Claude Code asks there, and a phone of the home's gets the push, approves, replies and types", async () => {
    const far = deck.far[at];
    const pushes = pushService.subscribe();
    await phone.post("/api/push/subscription", pushes.subscription);
    const pane = await startClaude(far.sandbox);
    far.model.script("Make it.", bash("touch made"), { text: "It is made." });
    await pane.prompt("Make it.");

    const item = await phone.item("touch made");
    expect(item.machine).toBe(far.name);
    await until(() => pushes.received.some(({ text }) => text.includes(`/inbox/${item.id}`)));
    await phone.request("DELETE", "/api/push/subscription");
    await phone.session({ id: item.sessionId, machine: far.name, state: "waiting" });
    const { body } = await phone.answer(item, { decision: "allow" });
    expect(body.item).toMatchObject({ id: item.id, status: "answered", outcome: { deviceId: phone.id } });
    await until(() => existsSync(join(far.sandbox.project, "made")));

    far.model.script("And again.", { text: "Nothing is left." });
    expect(await codeOf(phone.answer(await phone.reply("It is made."), { message: "And again." }))).toBe(
      "ok",
    );
    await phone.answer(await phone.reply("Nothing is left."), { decision: "dismiss" });
    const conversation = await phone.get(`/api/sessions/${item.sessionId}/conversation`);
    expect(JSON.stringify(conversation.body)).toContain("Nothing is left.");
    const { prompts } = (await phone.get(`/api/history?machine=${far.name}`)).body;
    expect(prompts).toMatchObject([{ id: item.id, by: "full device" }]);

    const terminal = await attach(phone, item.sessionId);
    terminal.type("typed far away");
    await pane.sees("typed far away");
    terminal.socket.close();

    const answered = { deviceName: "full device", action: "Answered", outcome: "ok" };
    const named = (text: string) =>
      expect.objectContaining({ ...answered, detail: expect.stringContaining(text) });
    expect(await auditOf(deck.home)).toContainEqual(named(`touch made · on ${far.name}`));
    expect(await auditOf(far)).toContainEqual(named("touch made"));
    expect(await codeOf(phone.request("DELETE", `/api/sessions/${item.sessionId}`))).toBe("ok");
  });

  test("an answer that is cut off counts once or not at all, and the card says which", async () => {
    const far = deck.far[at];
    const page = await openSocket(phone, "/api/link");
    const lastPut = (id: string) => page.messages.findLast(({ value }) => value?.id === id)?.value;

    // Lost on its way there.
    const { item, printed } = await ask(far, `deploy ${far.name}`);
    far.link.freeze();
    const lost = phone.answer(item, { decision: "deny" });
    await writeIsOnItsWay();
    far.link.cut();
    expect(await codeOf(lost)).toBe("machine_dropped");
    await until(() => lastPut(item.id).stale);
    await phone.session({ id: item.sessionId, stale: true });
    expect(await codeOf(phone.answer(item, { decision: "deny" }))).toBe("machine_down");
    await answers(deck.far[1 - at]);
    far.link.heal();
    await until(() => !lastPut(item.id).stale);
    expect(lastPut(item.id).status).toBe("pending");

    // Taken there, with the reply lost.
    far.link.holdReplies();
    const unheard = phone.answer(item, { decision: "allow" });
    expect((await printed).stdout).toContain('"allow"');
    far.link.cut();
    expect(await codeOf(unheard)).toBe("machine_dropped");
    far.link.heal();
    await until(() => page.messages.some(({ type, id }) => type === "remove" && id === item.id));
    expect(lastPut(item.id)).toMatchObject({
      status: "answered",
      outcome: { answer: { decision: "allow" } },
    });
    expect(await codeOf(phone.answer(item, { decision: "allow" }))).toBe("ok");
    expect((await phone.answer(item, { decision: "deny" })).body).toMatchObject({
      error: { code: "already_answered" },
      item: { id: item.id },
    });
    page.socket.close();
  });
});

test("a machine that wakes up does not act on an answer that was sent while it was frozen", async () => {
  const [far] = deck.far;
  const { item, printed } = await ask(far, "drop the table");
  const resume = suspend(far.sandbox, far.server.pid());
  const late = phone.answer(item, { decision: "allow" });
  await writeIsOnItsWay();
  const sentAt = Date.now();
  expect(await codeOf(phone.get("/api/sessions"))).toBe("ok");
  expect(await codeOf(late)).toBe("machine_dropped");
  await sleep(sentAt + FAR_WRITE_FRESH_MS + 1000 - Date.now());
  resume();
  await until(async () => !(await phone.item("drop the table")).stale);
  expect(await codeOf(phone.answer(item, { decision: "deny" }))).toBe("ok");
  expect((await printed).stdout).toContain('"deny"');
});

test("a machine that is away stays listed when the home restarts, and leaves no copy once it is back", async () => {
  const [far] = deck.far;
  const { server, sandbox } = deck.home;
  const { item, printed } = await ask(far, "over the restart");
  far.link.cut();
  await phone.session({ id: item.sessionId, stale: true });
  await server.stop("SIGKILL");
  await server.start();
  expect(await phone.inbox()).toEqual([{ ...item, stale: true }]);
  await phone.session({ id: item.sessionId, machine: far.name, stale: true });
  expect(await codeOf(phone.answer(item, { decision: "allow" }))).toBe("machine_down");
  far.link.heal();
  await phone.session({ id: item.sessionId, stale: undefined });
  expect(existsSync(join(sandbox.dataDir, `last-heard-${far.id}.json`))).toBe(false);
  expect(await codeOf(phone.answer(item, { decision: "deny" }))).toBe("ok");
  expect((await printed).stdout).toContain('"deny"');
});

test("roles, passkeys and revocation hold on another machine", async () => {
  const [far] = deck.far;
  const { server } = deck.home;
  const [viewer, approver, guarded] = [
    await server.pair("view"),
    await server.pair("approve"),
    await server.pair(),
  ];
  const { id } = await launch(far, "sh");
  const { item, printed } = await ask(far, "npm publish");
  expect((await viewer.item("npm publish")).id).toBe(item.id);
  expect(await codeOf(viewer.answer(item, { decision: "allow" }))).toBe("role_too_low");
  expect(await codeOf(viewer.get(`/api/sessions/${id}/screen`))).toBe("ok");
  expect((await once(terminalSocket(viewer, id), "error"))[0].message).toContain("403");

  // Only the owner knows that this answer needs `full`.
  const withText = { decision: "deny", message: "Run this instead." };
  expect(await codeOf(approver.answer(item, withText))).toBe("role_too_low");
  const proven = await createPasskey(server).enrol(guarded);
  expect(await codeOf(guarded.answer(item, withText))).toBe("passkey_needed");
  expect(await codeOf(proven.answer(item, withText))).toBe("ok");
  expect((await printed).stdout).toContain("Run this instead.");

  const terminal = await terminalOf(proven, id);
  await phone.request("DELETE", `/api/devices/${guarded.id}`);
  expect((await terminal.closed).code).toBe(CLOSE_CODES.revoked);
  await expect.poll(() => far.sandbox.tmux("list-clients")).toBe("");
});

test("the home's lock and a machine's own each end its terminals, and refuse its calls", async () => {
  const [far, third] = deck.far;
  const { id } = await launch(far, "sh");
  const screen = `/api/sessions/${id}/screen`;
  const first = await terminalOf(phone, id);
  await deck.home.sandbox.pocketdeck("lock");
  expect((await first.closed).code).toBe(CLOSE_CODES.locked);
  expect(await codeOf(phone.get(screen))).toBe("locked");
  await deck.home.sandbox.pocketdeck("unlock");
  await answers(far);

  const second = await terminalOf(phone, id);
  await far.sandbox.pocketdeck("lock");
  expect((await second.closed).code).toBe(1013);
  await phone.session({ id, stale: true });
  expect(await codeOf(phone.get(screen))).toBe("machine_locked");
  await answers(third);
  const printed = fakeAgent(far.sandbox).ask("while locked");
  await until(async () => (await far.sandbox.pocketdeck("ls", "--json")).stdout.includes("while locked"));
  expect(JSON.stringify([await phone.inbox(), await phone.sessions()])).not.toContain("while locked");
  await far.sandbox.pocketdeck("unlock");
  await phone.answer(await phone.item("while locked"), { decision: "allow" });
  expect((await printed).stdout).toContain('"allow"');
});

test("a card and its answer get through a flood in a terminal that nobody reads", async () => {
  const [far] = deck.far;
  const { id } = await launch(far, "sh", "-c", "base64 /dev/urandom");
  const [read, unread] = [await terminalOf(phone, id), await terminalOf(phone, id)];
  unread.socket.pause();
  const { item, printed } = await ask(far, "during the flood");
  expect(await codeOf(phone.answer(item, { decision: "allow" }))).toBe("ok");
  expect((await printed).stdout).toContain('"allow"');
  const before = read.output();
  await until(() => read.output() !== before);
  for (const { socket } of [read, unread]) socket.terminate();
  await phone.request("DELETE", `/api/sessions/${id}`);
});

test("one glance shows every machine, and goes on after a cut", async () => {
  const ticking = (word: string) => ["sh", "-c", `while sleep 0.2; do echo ${word} $((n += 1)); done`];
  const own = (
    await phone.post("/api/sessions", { cwd: deck.home.sandbox.project, command: ticking("home") })
  ).body;
  const sessions = [
    own.session,
    ...(await Promise.all(deck.far.map((far) => launch(far, ...ticking(far.name))))),
  ];
  expect(sessions.map(({ machine }) => machine)).toEqual([null, "far1", "far2"]);
  const changes = [];
  const glance = speakFrames(phone.socket("/api/glance"), (output) =>
    changes.push(...JSON.parse(String(output))),
  );
  await glance.opened();
  glance.request({ type: "watch", sessionIds: sessions.map(({ id }) => id) });
  const shows = ({ id, machine }) =>
    until(() =>
      changes.some((one) => one.sessionId === id && JSON.stringify(one.lines).includes(machine ?? "home")),
    );
  await Promise.all(sessions.map(shows));

  const [far] = deck.far;
  far.link.cut();
  await far.is("down");
  changes.length = 0;
  await shows(sessions[2]);
  far.link.heal();
  await answers(far);
  changes.length = 0;
  await shows(sessions[1]);
  glance.socket.close();
  for (const { id } of sessions) await phone.request("DELETE", `/api/sessions/${id}`);
});

test("uploads, the repo panel, todos and large cards work there", async () => {
  const [far] = deck.far;
  const { sandbox } = far;
  const content = "한글 ".repeat(400_000);
  const { path } = (await phone.post("/api/uploads?name=a b.txt&machine=FAR1", content)).body;
  expect(path).toContain(sandbox.dataDir);
  expect(readFileSync(path, "utf8") === content).toBe(true);

  await sandbox.run("git", ["init"], { cwd: sandbox.project });
  sandbox.write(join(sandbox.project, "notes.md"), "A line\n");
  const { id } = await launch(far, "sh");
  expect(JSON.stringify((await phone.get(`/api/sessions/${id}/changes`)).body)).toContain("notes.md");
  const diff = await phone.get(`/api/sessions/${id}/diff?path=notes.md`);
  expect([diff.headers.get("content-type"), diff.body]).toEqual([
    "text/plain; charset=utf-8",
    expect.stringContaining("+A line"),
  ]);
  expect(await codeOf(phone.get(`/api/sessions/${ownId(id)}/changes`))).toBe("unknown_session");

  await sandbox.pocketdeck("todo", "set", "Water the plants", "--session", "chores");
  const [list] = await until(async () => {
    const { lists } = (await phone.get("/api/todos")).body;
    return lists.length && lists;
  });
  expect(list).toMatchObject({ id: `${far.id}~chores`, todos: [{ text: "Water the plants" }] });

  const command = `echo ${"long ".repeat(5000)}`;
  const printed = fakeAgent(sandbox).ask(command);
  const item = await phone.item("echo long");
  expect(item.detail.action.command).toBe(command);
  await phone.answer(item, { decision: "deny" });
  await printed;
});

test("a loop and a worktree there are reached by the ids that their replies give", async () => {
  const far = deck.far[1];
  const repo = far.sandbox.folder("shop");
  const git = (...args: string[]) =>
    far.sandbox.run("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd: repo });
  await git("init");
  await git("commit", "--allow-empty", "-m", "Start");
  const { loop } = (await phone.post(`/api/loops?machine=${far.id}`, { repo })).body;
  await expect.poll(async () => (await phone.get("/api/loops")).body.loops).toMatchObject([{ id: loop.id }]);
  for (const part of ["history", "config"])
    expect(await codeOf(phone.get(`/api/loops/${loop.id}/${part}`))).toBe("ok");

  const start = { job: "one", cwd: repo, branch: "side", command: ["sh"], machine: "far2" };
  const made = await until(async () => (await phone.post("/api/worktrees", start)).body.result);
  await phone.session({ id: made.sessionId, machine: far.name });
  expect(await codeOf(phone.request("DELETE", `/api/sessions/${made.sessionId}`))).toBe("ok");
});

test("a preview there is served by the home, and only for a port that the session offers", async () => {
  const [far] = deck.far;
  const onFar = {
    ...phone,
    post: (path: string, body: object) => phone.post(path, { ...body, machine: far.name }),
  };
  const dev = await startDevServer(onFar, far.sandbox.project);
  expect(await codeOf(phone.post(dev.path, { port: far.server.port }))).toBe("own_port");
  const { url } = (await phone.post(dev.path, { port: dev.port })).body;
  const { origin } = new URL(url);
  const [pass] = (await fetch(url, { redirect: "manual" })).headers.getSetCookie()[0].split(";");
  const browser = clientFor(origin, `${phone.cookie}; ${pass}; cart=3`);
  const reply = await browser.post("/basket", "pears");
  expect(JSON.parse(reply.body)).toMatchObject({ body: "pears", headers: { cookie: "cart=3" } });
  expect(reply.headers.getSetCookie()).toEqual(["theme=dark"]);
  const socket = browser.socket("/", { origin });
  await once(socket, "message");
  expect(await auditOf(far)).toContainEqual(
    expect.objectContaining({ deviceName: "full device", action: "Opened a preview", outcome: "ok" }),
  );

  const closed = once(socket, "close");
  await far.sandbox.pocketdeck("lock");
  await closed;
  expect((await browser.get("/")).status).toBe(503);
  await far.sandbox.pocketdeck("unlock");
  await until(async () => (await browser.get("/")).status === 200);
  await phone.request("DELETE", `/api/sessions/${dev.id}`);
  await until(async () => (await browser.get("/")).status === 401);
});

test("every read of a real machine fits the schema that the home holds it to", async () => {
  const [far] = deck.far;
  const { id } = await launch(far, "sh");
  const reads = Object.entries(TABLE).filter(
    ([key, route]) => key.startsWith("GET") && isServedToHome(route) && route.reply && !route.reach,
  );
  const codes = {};
  for (const [key, { query }] of reads) {
    const call = { params: { id }, query: query && sampleOf(jsonSchemaOf(query)), machine: far.name };
    codes[key] = await codeOf(phone.get(wireFor(key, call).path));
  }
  expect(Object.entries(codes).filter(([, code]) => /^machine_|^not_found|^internal/.test(code))).toEqual([]);
  expect(Object.values(codes).filter((code) => code === "ok").length).toBeGreaterThan(reads.length / 2);
});

test("a machine whose clock is an hour ahead takes answers, and its times are shown by the home's", async () => {
  const far = deck.far[1];
  far.link.cut();
  await far.is("down");
  clock.step(HOUR_S);
  far.link.heal();
  const { item, printed } = await ask(far, "from the future");
  const { body } = await phone.answer(item, { decision: "allow" });
  expect((await printed).stdout).toContain('"allow"');
  for (const time of [item.createdAt, body.item.endedAt])
    expect(Math.abs(time - Date.now())).toBeLessThan((HOUR_S * 1000) / 4);
  expect((await auditOf(far))[0].at - Date.now()).toBeGreaterThan((HOUR_S * 1000) / 2);
});
