import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { readPromptBox } from "../../server/agents/claude/screen/prompt-box.ts";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { MANUAL, type Pane, startClaude, startPane } from "../support/claude.ts";
import { bash } from "../support/model.ts";
import { createSandbox, ROOT, type Sandbox } from "../support/sandbox.ts";
import { type Client, type Server, startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";

const PICTURE = readFileSync(join(ROOT, "web", "public", "icon-192.png"));
const GUARD = { type: "command", command: "if grep -q forbidden; then echo No secrets >&2; exit 2; fi" };

let sandbox: Sandbox;
let server: Server;
let phone: Client;
let agent: Awaited<ReturnType<typeof follow>>;

async function follow(pane: Pane) {
  const { id } = await phone.session({ pane: pane.id, state: "idle" });
  const state = (state) => phone.session({ id, state });
  const send = async (text: string, key: string = randomUUID()) =>
    (await phone.post(`/api/sessions/${id}/prompt`, { text, id: key })).body;
  return {
    id,
    pane,
    state,
    send,
    /** Resolves with the message that the model got, once the turn is over. */
    async exchange(text: string) {
      const before = turns().length;
      expect(await send(text)).toEqual({ ok: true });
      await until(() => turns().length > before);
      await state("idle");
      return lastMessage();
    },
    box: async () =>
      readPromptBox({ text: await pane.screen(), cursor: { row: 0, column: 0, shown: false } })?.text,
    conversation: async () => (await phone.get(`/api/sessions/${id}/conversation`)).body,
  };
}

/** Without Claude Code's own requests, for a title or a recap. */
const turns = () =>
  sandbox.model.requests.filter(
    ({ tools, messages }) => tools?.length && !JSON.stringify(messages.slice(-2)).includes("stepped away"),
  );
const lastBlocks = () => {
  const { content } = turns()
    .at(-1)
    .messages.findLast(({ role }) => role === "user");
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
};
const lastMessage = (): string => lastBlocks().at(-1).text;
const timesHeard = (text: string) => JSON.stringify(turns().at(-1).messages).split(text).length - 1;
const made = (name: string) => existsSync(join(sandbox.project, name));
const settings = (value: object) => ["--settings", JSON.stringify(value)];

async function upload(name: string, body: Buffer) {
  const headers = { cookie: phone.cookie };
  const stored = await fetch(`${server.url}/api/uploads?name=${name}`, { method: "POST", headers, body });
  return (await stored.json()).path.replaceAll(" ", "\\ ");
}

beforeAll(async () => {
  sandbox = await createSandbox({ homeName: "my home" });
  await sandbox.pocketdeck("hooks", "install");
  server = await startServer(sandbox);
  phone = await server.pair();
  const args = settings({ hooks: { UserPromptSubmit: [{ hooks: [GUARD] }] } });
  agent = await follow(await startClaude(sandbox, { args }));
}, 90_000);
afterAll(() => sandbox.dispose());

test("four lines are the person's own words, to the model, in the title and in the conversation", async () => {
  const text = "one\n  two\n\nthree\nfour";
  expect(await agent.exchange(text)).toBe(text);
  // The first turn makes the transcript, and can be over before that is written.
  await expect
    .poll(async () => (await agent.conversation()).entries[0])
    .toMatchObject({ kind: "prompt", text });
  expect((await agent.state("idle")).title).not.toContain("pasted");
});

test.each([
  "clean C:\\build\\",
  "looks good :tada",
  "read @",
  "👍",
  join(ROOT, "web", "public", "icon-192.png"),
  "한 줄이 아주 길어도 🙂 ".repeat(200).trim(),
  "same\n\n".repeat(300).trim(),
  "/tmp/build is full",
  "한글로 답합니다 ❤️ 끝",
  Array.from({ length: 120 }, (_, row) => `row ${row} of a box that scrolls`).join("\n"),
])("the model gets exactly the text that was sent (%#)", async (text) => {
  expect(await agent.exchange(text)).toBe(text);
  await expect.poll(agent.box).toBe("");
});

test("words that Claude Code would take for something else", async () => {
  expect((await agent.exchange("!!! stop")).trim()).toBe("!!! stop");
  expect(await agent.exchange("zero\u200bwidth")).toBe("zerowidth");
  expect((await agent.send("exit")).error.code).toBe("would_quit");
});

test("a very long prompt is a paste to the model, and the conversation and title show no tags", async () => {
  await agent.send("/clear");
  const text = "a line of a long log\n".repeat(500).trim();
  expect(await agent.exchange(text)).toContain(text);
  const lastPrompt = async () =>
    (await agent.conversation()).entries.findLast(({ kind }) => kind === "prompt");
  await expect.poll(lastPrompt).toMatchObject({ text });
  expect((await agent.state("idle")).title).toMatch(/^a line of a long log/);
});

test("a draft at the desk is not joined, wherever its cursor is, and is cleared only as it was seen", async () => {
  await agent.pane.press("delete the old", "Home");
  await agent.pane.sees("delete the old");
  const refusal = await agent.send("run tests");
  expect(refusal).toMatchObject({ typed: "delete the old", error: { code: "prompt_in_use" } });
  const clear = (typed: string) => phone.post(`/api/sessions/${agent.id}/clear-prompt`, { typed });
  await clear("something else");
  await expect.poll(agent.box).toBe("delete the old");
  await clear(refusal.typed);
  expect(await agent.exchange("run tests")).toBe("run tests");
});

test("a correction replaces the prompt that an early interrupt put back", async () => {
  sandbox.model.script("Think long", () => new Promise(() => {}));
  const before = turns().length;
  await agent.send("Think long\nabout\nthe\nwrong thing");
  await until(() => turns().length > before);
  await agent.pane.press("Escape");
  await expect.poll(agent.box).toContain("wrong thing");
  expect(await agent.exchange("The right thing")).toBe("The right thing");
});

test("a prompt that another hook blocks is not called sent, and is not left in the box", async () => {
  const { error } = await agent.send("the forbidden word");
  expect(error).toEqual({ code: "prompt_refused", message: "A hook blocked it: No secrets" });
  await expect.poll(agent.box).toBe("");
});

test("a photo with text reaches the model as an image", async () => {
  await agent.exchange(`What is ${await upload("photo.png", PICTURE)} of?`);
  expect(lastBlocks()).toContainEqual(expect.objectContaining({ type: "image" }));
  expect(JSON.stringify(lastBlocks())).toMatch(/What is \[Image #\d+\] of\?/);

  const broken = await agent.send(`And ${await upload("broken.png", Buffer.from("no picture"))} this?`);
  expect(broken.error.code).toBe("image_unreadable");
  expect(await agent.box()).toBe("");
});

test("a command's answer is in the conversation, and a mistyped one is refused in Claude Code's words", async () => {
  expect(await agent.send("/context")).toEqual({ ok: true });
  const { error } = await agent.send("/contxt");
  expect(error.message).toBe("Unknown command: /contxt. Did you mean /context?");
  expect((await agent.conversation()).entries.slice(-3)).toMatchObject([
    { kind: "prompt", text: "/context" },
    { kind: "note", open: true, text: expect.stringContaining("Context usage") },
    { kind: "note", failed: true, text: error.message },
  ]);

  expect(await agent.send("/model")).toEqual({ ok: true });
  await agent.pane.choose("Escape");
  await expect.poll(agent.box).toBe("");
  await agent.state("idle");
});

test("a phone sees its prompt queued while a tool runs, and clears what is in the way", async () => {
  const browser = await startBrowser();
  const page = await browser.paired(server, "full", "phone");
  await page.goto(`${server.url}/sessions/${agent.id}`);
  sandbox.model.script("Build it", bash("cat gate"));
  await sandbox.run("mkfifo", [join(sandbox.project, "gate")]);
  await agent.send("Build it");
  await agent.pane.sees("esc to interrupt");
  await agent.pane.press("half a thought");
  await agent.pane.sees("half a thought");

  await page.getByLabel("Prompt", { exact: true }).fill("Then lint");
  await button(page, "Send").tap();
  await sees(page, "“half a thought” is typed in the terminal");
  await checkScreen(page, "sending-in-the-way");
  await button(page, "Clear that and send mine").tap();
  const queued = page.locator(".entry[data-kind=queued]");
  await sees(queued, "Then lint");
  expect(await agent.send("And format")).toEqual({ ok: true });
  await sees(queued.last(), "And format");
  await checkScreen(page, "sending-queued");

  await writeFile(join(sandbox.project, "gate"), "");
  await sees(page.locator(".entry[data-kind=prompt]").last(), "And format");
  await expect.poll(() => queued.count()).toBe(0);
  await until(() => timesHeard("And format"));
  await agent.state("idle");
  expect([timesHeard("Then lint"), timesHeard("half a thought")]).toEqual([1, 0]);
});

test("when Enter does not submit, it is not confirmed, the box is left empty, and a retry sends once", async () => {
  const bindings = { bindings: [{ context: "Chat", bindings: { enter: "chat:newline" } }] };
  const file = sandbox.write(join(sandbox.claudeDir, "keybindings.json"), JSON.stringify(bindings));
  const rebound = await follow(await startClaude(sandbox));
  const before = turns().length;
  expect((await rebound.send("Are you there", "same")).error.code).toBe("not_confirmed");
  expect(await rebound.box()).not.toContain("Are you there");
  expect(turns().length).toBe(before);

  rmSync(file);
  await until(async () => (await rebound.send("Are you there", "same")).ok);
  await until(() => timesHeard("Are you there"));
  expect(timesHeard("Are you there")).toBe(1);
});

test("a suspended Claude Code's shell gets nothing, and after the agents view the session goes on", async () => {
  const pane = await startPane(sandbox, ["bash", "--norc"]);
  await pane.press(`claude ${MANUAL.join(" ")} --settings '{"tui":"default"}'`, "Enter");
  await pane.sees(" mode on");
  const parked = await follow(pane);
  await parked.exchange("Hello");

  await pane.press("C-z");
  await pane.sees("Stopped");
  expect((await parked.send("Do not run `touch ran`")).error.code).toBe("agent_not_in_front");
  expect(await pane.screen()).not.toContain("touch ran");
  await pane.press("fg", "Enter");
  await until(async () => (await parked.send("Welcome back", "back")).ok);
  await until(() => timesHeard("Welcome back"));
  await parked.state("idle");
  expect(made("ran")).toBe(false);

  onTestFinished(async () => void (await sandbox.run("claude", ["daemon", "stop", "--any"])));
  const listed = (await phone.sessions()).length;
  await pane.press("Left");
  await pane.sees("enter to return");
  await pane.press("Enter");
  await pane.sees("manual mode on · ←");
  expect(JSON.stringify(await parked.conversation())).toContain("Welcome back");
  sandbox.model.script("Make it", bash("touch parked"), { text: "Made in the background." });
  await pane.prompt("Make it");
  const request = await phone.item("touch parked");
  expect(request.sessionId).toBe(parked.id);
  await phone.answer(request, { decision: "allow" });
  await until(async () => JSON.stringify(await parked.conversation()).includes("Made in the background."));
  await parked.state("idle");

  // The list's own box would start another session.
  await pane.press("Left");
  await pane.sees("space to reply");
  expect(await parked.exchange("Still here")).toBe("Still here");
  expect(timesHeard("Welcome back")).toBe(1);
  expect((await phone.sessions()).length).toBe(listed);
});
