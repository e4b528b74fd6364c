import { appendFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { parseMcpList } from "../../../server/agents/claude/sessions/mcp-list.ts";
import { readRecord } from "../../../server/agents/claude/transcript/entries.ts";
import { latestIn } from "../../../server/agents/claude/transcript/latest.ts";
import { readLatest, readStretch } from "../../../server/agents/claude/transcript/read.ts";
import { NO_LATEST } from "../../../server/agents/transcripts.ts";
import { Following } from "../../../server/sessions/conversation/following.ts";
import { Content, Latest } from "../../../shared/sessions/conversation/contract.ts";
import * as limits from "../../../shared/sessions/conversation/limits.ts";
import { prompt, record, reply, result, transcriptOf } from "./records.ts";

const SEED = 7420;
const texts = ({ entries }) => entries.map(({ text }) => text);

async function readAll(transcript, direction: "before" | "after") {
  const pages = [await readStretch(transcript, direction === "after" ? { after: 0 } : {})];
  for (let page = pages[0]; page.more; pages.push(page)) {
    page = await readStretch(transcript, { [direction]: direction === "after" ? page.end : page.start });
  }
  return (direction === "after" ? pages : pages.reverse()).flatMap(texts);
}

test("paging in either direction gives every message once, whatever lies between them", async () => {
  const transcript = transcriptOf("");
  const noise = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.concat([bytes, Buffer.from("\n")])),
    fc.nat(reply("torn").length - 3).map((length) => `${reply("torn").slice(0, length)}\n`),
    fc.nat(600_000).map((length) => `{"type":"api-request-blob","data":"${"x".repeat(length)}"}\n`),
    fc.constantFrom(
      "",
      "\r\n",
      '{"type":"from-the-future"}\n',
      "null\n",
      reply("aside", { isSidechain: true }),
    ),
  );
  const runs = fc.array(fc.tuple(noise, fc.nat(120)), { maxLength: 6 });
  const property = fc.asyncProperty(runs, async (parts) => {
    const said = parts.map(([, count], run) => Array.from({ length: count }, (_, at) => `한글 ${run}.${at}`));
    const pieces = parts.flatMap(([junk], run) => [junk, ...said[run].map((text) => reply(text))]);
    writeFileSync(
      transcript.path,
      Buffer.concat([...pieces, '{"type":"user","mess'].map((one) => Buffer.from(one))),
    );
    expect(await readAll(transcript, "before")).toEqual(said.flat());
    expect(await readAll(transcript, "after")).toEqual(said.flat());
  });
  await fc.assert(property, { seed: SEED, numRuns: 40 });
});

test("a record with any of its values replaced never throws, and what it says fits the contract", () => {
  const patch = { filePath: "/a", structuredPatch: [{ oldStart: 1, newStart: 1, lines: ["+x"] }] };
  const usage = { input_tokens: 1 };
  const samples = [
    prompt("<command-name>/model</command-name><command-args>opus</command-args>"),
    result("t1", [{ type: "text", text: "out" }, { type: "image" }], { toolUseResult: patch }),
    record("assistant", [{ type: "tool_use", id: "t1", name: "Bash", input: { command: "ls" } }]),
    reply("", {
      message: { model: "m", usage, content: [{ type: "thinking", thinking: "hm" }, { text: "x" }] },
    }),
    '{"type":"attachment","attachment":{"type":"queued_command","prompt":"later"}}',
  ];
  let understood = 0;
  const property = fc.property(
    fc.constantFrom(...samples),
    fc.nat(20),
    fc.jsonValue(),
    (sample, target, value) => {
      let at = 0;
      const line = JSON.stringify(JSON.parse(sample), (_, old) => (at++ === target ? value : old));
      const { contents } = readRecord(line, false);
      understood += contents.length;
      Content.array().parse(contents);
      Latest.parse(latestIn(line, NO_LATEST));
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 3000 });
  expect(understood).toBeGreaterThan(1000);

  const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  expect(readRecord(samples[2].replace('"ls"', deep), false).contents).toMatchObject([{ kind: "note" }]);
});

test("a half-written line is read once it is whole, and a rewritten file is noticed", async () => {
  const line = Buffer.from(reply("끝"));
  const middle = line.indexOf("끝") + 1;
  const transcript = transcriptOf(Buffer.concat([Buffer.from(prompt("go")), line.subarray(0, middle)]));
  const first = await readStretch(transcript, {});
  expect(texts(first)).toEqual(["go"]);
  expect(await readStretch(transcript, { after: first.end })).toMatchObject({ entries: [], more: false });
  appendFileSync(transcript.path, line.subarray(middle));
  expect(texts(await readStretch(transcript, { after: first.end }))).toEqual(["끝"]);

  for (const content of ["", prompt("a longer one")]) {
    writeFileSync(transcript.path, content);
    expect(await readStretch(transcript, { after: first.end })).toMatchObject({ entries: [], more: true });
  }
});

test("what is too long is cut, and says so", async () => {
  const huge = "x".repeat(limits.MAX_RECORD_BYTES);
  const created = { type: "create", filePath: "/a", content: "123456\n".repeat(1500), structuredPatch: [] };
  const transcript = transcriptOf(
    reply(`a${"😀".repeat(limits.MAX_TEXT_CHARACTERS / 2)}`) +
      result("long", "y".repeat(limits.MAX_TOOL_CHARACTERS + 5)) +
      result("file", "ok", { toolUseResult: created }) +
      result("huge", huge) +
      prompt(huge) +
      `{"type":"api-request-blob","message":{"role":"user","content":"${huge}"}}\n`,
  );
  expect((await readStretch(transcript, {})).entries).toMatchObject([
    { kind: "reply", cut: 2 },
    { callId: "long", cut: 5 },
    { callId: "file", diff: { cutLines: 500 } },
    { callId: "huge", text: "This result of 4 MB is too large to show." },
    { title: "A message of 4 MB is too large to show" },
  ]);
});

test.each([
  ["<bash-input>ls -l</bash-input>", [{ kind: "prompt", text: "! ls -l" }]],
  ["<local-command-stdout>\x1b[2mSet\x1b[22m</local-command-stdout>", [{ kind: "note", text: "Set" }]],
  ["⚠\ufe0f a\r\nb\u202e", [{ kind: "prompt", text: "⚠ a\nb\u202e" }]],
  ["<system-reminder>Be brief</system-reminder>", []],
  ["[Request interrupted by user]", [{ kind: "note", title: "Interrupted" }]],
  ["<my-button>is broken</my-button>", [{ kind: "prompt", text: "<my-button>is broken</my-button>" }]],
])("tells Claude Code's own words from the user's: %s", (text, contents) => {
  expect(readRecord(prompt(text), false).contents).toMatchObject(contents);
});

test("context counts cached tokens, and a cost from before the last request is not shown", async () => {
  const usage = { input_tokens: 5, cache_read_input_tokens: 900, cache_creation_input_tokens: 95 };
  const answer = reply("", { message: { model: "opus", usage, content: [{ type: "text", text: "Hi" }] } });
  const cost = '{"type":"cost-state","totalCostUSD":1.5}\n';
  expect(await readLatest(transcriptOf(answer + cost).path)).toMatchObject({
    contextTokens: 1000,
    costUsd: 1.5,
  });
  expect(await readLatest(transcriptOf(cost + answer).path)).toMatchObject({ model: "opus", costUsd: null });
});

test("no timer runs before a page asks, nor once it has stopped asking", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { path } = transcriptOf("");
  const link = { provide: vi.fn(), put: vi.fn(), remove: vi.fn() };
  const following = new Following(link as never);
  following.changed("s");
  expect([vi.getTimerCount(), link.put.mock.calls]).toEqual([0, []]);
  following.follow("s", path);
  appendFileSync(path, prompt("go"));
  vi.advanceTimersByTime(3 * limits.RENEW_FOLLOW_MS);
  expect([vi.getTimerCount(), link.put.mock.calls]).toEqual([0, [["followed", { id: "s", revision: 1 }]]]);
});

test("an MCP server's state is read, and its command is left out", () => {
  const servers = parseMcpList(
    "Checking MCP server health…\n\n" +
      "plugin:docs:search: npx a --key SECRET - b - ! Needs authentication\r\n" +
      "proj: false - ⏸ Pending approval (run `claude` here and approve when asked)\n",
  );
  expect(servers).toMatchObject([
    { name: "plugin:docs:search", state: "needs-login", detail: "Needs authentication" },
    { name: "proj", state: "other" },
  ]);
});
