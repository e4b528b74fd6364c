import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { isTerminal } from "../../../server/agents/codex/terminals/processes.ts";
import { TRANSCRIPTS } from "../../../server/agents/codex/transcript/index.ts";
import { Entry } from "../../../shared/sessions/conversation/contract.ts";

const home = mkdtempSync(join(tmpdir(), "rollouts-"));
vi.stubEnv("CODEX_HOME", home);
afterAll(() => rmSync(home, { recursive: true }));

let made = 0;
const newId = () => `01a2cac6-cbda-7100-a8e1-${String(++made).padStart(12, "0")}`;
const line = (type: string, payload: object) =>
  `${JSON.stringify({ timestamp: "2026-12-31T06:26:01.013Z", type, payload })}\n`;
const event = (type: string, more = {}) => line("event_msg", { type, ...more });
const item = (fields: object) => event("item_completed", { item: { id: `item-${++made}`, ...fields } });
const prompt = (text: string) => item({ type: "UserMessage", content: [{ type: "text", text }] });
const reply = (text: string) => item({ type: "AgentMessage", content: [{ type: "Text", text }] });

/** `end` is the offset after all of `lines`, at which another rollout can go on. `after` follows it. */
function rollout(lines: string[], { id = newId(), own = "", meta = {}, after = "" } = {}) {
  const folder = join(home, "sessions", "2026", "12", "31");
  mkdirSync(folder, { recursive: true });
  const path = join(folder, `rollout-2026-12-31T06-26-${own ? "59" : "01"}-${id}${own && `_${own}`}.jsonl`);
  const text = line("session_meta", { id, cwd: "/app", source: "vscode", ...meta }) + lines.join("");
  writeFileSync(path, text + after);
  return { id, path, end: Buffer.byteLength(text) };
}

const read = (path: string, cursor = {}) => TRANSCRIPTS.read({ path, ofSubagent: false }, cursor);
const entriesOf = async (...lines: string[]) => (await read(rollout(lines).path)).entries;

test("paging either way through a thread that was taken back twice gives what still counts, once", async () => {
  const texts = Array.from({ length: 300 }, (_, at) => `줄 ${at}`);
  const part = (at: number) => texts.slice(at * 100, at * 100 + 100).map(prompt);
  const base = (thread_id: string, end_byte_offset: number) => ({
    history_base: { thread_id, end_byte_offset },
  });
  const first = rollout(part(0), { after: prompt("taken back") });
  const { id } = first;
  const own = newId();
  const second = rollout(part(1), { id, own, meta: base(id, first.end), after: reply("taken back") });
  const { path } = rollout(part(2), { id, own: newId(), meta: base(own, second.end) });

  const backwards: unknown[] = [];
  for (let before: number | undefined; before !== 0; ) {
    const page = await read(path, { before });
    backwards.unshift(...page.entries.map(({ text }) => text));
    before = page.start;
  }
  const forwards: unknown[] = [];
  for (let page = { end: 0, more: true }; page.more; ) {
    page = await read(path, { after: page.end });
    forwards.push(...page.entries.map(({ text }) => text));
  }
  expect(backwards).toEqual(texts);
  expect(forwards).toEqual(texts);
  expect(TRANSCRIPTS.find(id)).toBe(path);
  expect(TRANSCRIPTS.summarise(path)?.firstPrompt).toBe("줄 0");
  expect((await TRANSCRIPTS.list()).filter((file) => file.conversationId === id)).toMatchObject([{ path }]);
});

test("a rollout that names itself as its base is still read to an end", async () => {
  const id = newId();
  const { path } = rollout([prompt("Round")], {
    id,
    meta: { history_base: { thread_id: id, end_byte_offset: 1 } },
  });
  expect((await read(path)).entries).toMatchObject([{ text: "Round" }]);
  expect(TRANSCRIPTS.summarise(path)?.firstPrompt).toBe("Round");
});

test("a patch shows each of its files, and one that was declined counts as failed", async () => {
  const changes = {
    "/app/a.ts": {
      type: "update",
      unified_diff: "@@ -4,2 +4,2 @@\n keep\n--- old\n+++ new\n",
      move_path: "/app/b.ts",
    },
    "/app/c.ts": { type: "delete", content: "gone\n" },
  };
  expect(await entriesOf(item({ type: "FileChange", changes, status: "declined" }))).toMatchObject([
    { title: "Edit: b.ts", text: "/app/a.ts → /app/b.ts" },
    { failed: true, diff: { hunks: [{ oldStart: 4, lines: [" keep", "--- old", "+++ new"] }] } },
    { title: "Delete: c.ts" },
    { failed: true, diff: { hunks: [{ lines: ["-gone"] }] } },
  ]);
});

test("only a system shell is left out of a command", async () => {
  const run = (shell: string) => item({ type: "CommandExecution", command: [shell, "-lc", "npm test"] });
  const [usual, , other] = await entriesOf(run("/bin/zsh"), run("./zsh"));
  expect(usual).toMatchObject({ text: "npm test", act: { type: "test" } });
  expect(other.text).toContain("./zsh");
});

test("a picture is served only as a type that can hold no script", async () => {
  const content = ["image/svg+xml", "image/png"].map((type) => ({
    image_url: `data:${type};base64,${btoa(type)}`,
  }));
  const { path } = rollout([line("response_item", { type: "message", role: "user", content })]);
  const { entries } = await read(path);
  expect(entries).toMatchObject([{ kind: "picture", index: 0, sent: true }]);
  const picture = await TRANSCRIPTS.picture?.(path, entries[0].offset, 0);
  expect([picture?.type, String(picture?.bytes)]).toEqual(["image/png", "image/png"]);
});

test("a subagent's conversation opens from its call, and is not offered for Resume", async () => {
  const meta = { source: { subagent: {} } };
  const child = rollout([event("turn_aborted"), prompt("Look"), reply("Found it")], { meta });
  const started = { type: "SubAgentActivity", id: "call", kind: "started", agent_thread_id: child.id };
  const parent = rollout([prompt("Delegate"), item(started)]);
  expect(await TRANSCRIPTS.findSubagent?.(parent.path, "call")).toBe(child.path);
  const { entries } = await TRANSCRIPTS.read({ path: child.path, ofSubagent: true }, {});
  expect(entries.map(({ text }) => text)).toEqual(["Look", "Found it"]);
  const headless = rollout([prompt("Run")], { meta: { source: "exec" } });
  const listed = [parent, child, headless].map(({ path }) => TRANSCRIPTS.summarise(path)?.listedAs);
  expect(listed).toEqual(["Delegate", null, null]);
});

test("a conversation ends with a reply only once its turn is over and went well", async () => {
  const done = event("task_complete", { last_agent_message: "Done." });
  const failed = event("task_complete", { last_agent_message: "Half", error: { message: "No" } });
  const lastOf = (...lines: string[]) => TRANSCRIPTS.lastReply(rollout(lines).path);
  expect(await lastOf(event("task_started"), done)).toMatchObject({ text: "Done." });
  for (const last of [event("task_started"), event("turn_aborted"), failed])
    expect(await lastOf(done, last)).toBeNull();
});

test("lines that are broken, unknown or huge cost the others nothing", async () => {
  const odd = ["{\n", "null\n", item({ type: "Hologram" }), item({ type: "ImageView", path: "file:///%" })];
  const entries = await entriesOf(...odd, reply("x".repeat(5_000_000)), reply("Still here"));
  expect(entries.map((entry) => Entry.parse(entry).title ?? entry.text)).toEqual([
    "A part of this message cannot be shown",
    "A message of 5 MB is too large to show",
    "Still here",
  ]);
});

test.each([
  ["codex", true],
  ["/opt/homebrew/bin/codex resume --last", true],
  ["/Users/a b/lib/@openai/codex-darwin-arm64/vendor/aarch64-apple-darwin/bin/codex -- fix it", true],
  ["node /usr/local/bin/codex", false],
  ["/usr/bin/vim /home/me/codex", false],
  ["/usr/local/bin/codex app-server --listen unix://", false],
  ["codex exec --json", false],
  ["/usr/local/bin/codex-code-mode-host", false],
])("%s is a terminal of Codex's: %s", (command, expected) => {
  expect(isTerminal({ command, tty: "/dev/pts/1" })).toBe(expected);
});
