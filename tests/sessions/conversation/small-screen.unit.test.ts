import { Jimp } from "jimp";
import { expect, test } from "vitest";
import { readPicture } from "../../../server/agents/claude/transcript/pictures.ts";
import { readStretch } from "../../../server/agents/claude/transcript/read.ts";
import { summariseTranscript } from "../../../server/agents/claude/transcript/summary.ts";
import { shrink } from "../../../server/sessions/conversation/shrink.ts";
import { PAGE_ENTRIES } from "../../../shared/sessions/conversation/limits.ts";
import { namesEndingIn, pathInTree } from "../../../web/features/repo/find-file.ts";
import { describeCalls } from "../../../web/features/sessions/conversation/describe-calls.ts";
import { rowsOf } from "../../../web/features/sessions/conversation/rows.ts";
import { asFileMention, splitAtFileMentions } from "../../../web/ui/file-mentions.ts";
import { prompt, record, reply, result, transcriptOf } from "./records.ts";

const entriesOf = async (content: string) => (await readStretch(transcriptOf(content), {})).entries;
const OVER = { hasEarlier: false, isWorking: false };
const image = (data: string, media_type = "image/png") => ({
  type: "image",
  source: { type: "base64", media_type, data },
});
const call = (id: string, name: string, input: object) =>
  record("assistant", [{ type: "tool_use", id, name, input }]);
const done = (id: string, name: string, input: object) => call(id, name, input) + result(id, "ok");
const edit = (id: string, filePath: string) =>
  call(id, "Edit", { file_path: filePath }) +
  result(id, "ok", {
    toolUseResult: { filePath, structuredPatch: [{ oldStart: 1, newStart: 1, lines: [`+${id}`] }] },
  });
const linked = (line: string, uuid: string, parentUuid: string | null) =>
  `${JSON.stringify({ parentUuid, ...JSON.parse(line), uuid })}\n`;

test("a run of calls is one line, which counts each file once and nothing that failed or still runs", async () => {
  const entries = await entriesOf(
    [
      ...["/a", "/b", "/a"].map((file_path, at) => done(`r${at}`, "Read", { file_path })),
      edit("e1", "/a"),
      done("t", "Bash", { command: "cd app && npm test" }),
      done("c", "Bash", { command: "echo npm test" }),
      call("denied", "Write", { file_path: "/c" }),
      record("user", [{ type: "tool_result", tool_use_id: "denied", is_error: true, content: "No" }]),
      call("running", "WebFetch", { url: "https://example.com" }),
    ].join(""),
  );
  const [run, ...rest] = rowsOf(entries, { ...OVER, isWorking: true }).values();
  const resultOf = (id) => entries.find(({ kind, callId }) => kind === "result" && callId === id);
  expect(rest).toEqual([]);
  expect(describeCalls(run.entries, resultOf)).toBe("Read 2 files, edited 1, ran the tests, ran 1 command");
  expect(describeCalls(run.entries.slice(-2), resultOf)).toBe("2 tool calls");
});

test("a turn ends with its files, and a plan is never folded away", async () => {
  const entries = await entriesOf(
    [
      prompt("One"),
      edit("e1", "/a"),
      edit("e2", "/b"),
      done("p", "ExitPlanMode", { plan: "Go" }),
      edit("e3", "/a"),
      reply("Done"),
      prompt("Two"),
      reply("Nothing"),
    ].join(""),
  );
  const rows = [...rowsOf(entries, OVER)];
  expect(rows.map(([first, { kind }]) => (kind === "entry" ? first.kind : kind)).join(" ")).toBe(
    "prompt calls call call reply files prompt reply",
  );
  expect(rows[5][1]).toMatchObject({
    isPartial: false,
    files: [
      { path: "/a", diffs: { length: 2 } },
      { path: "/b", diffs: { length: 1 } },
    ],
  });
  const withoutStart = [...rowsOf(entries.slice(3), { ...OVER, hasEarlier: true }).values()];
  expect(withoutStart.find(({ kind }) => kind === "files").isPartial).toBe(true);
});

test("a rewind marks what it took back, also when it began on an earlier page", async () => {
  const chain = (replies: number, parent: string | null) =>
    [
      linked(prompt("Kept"), "a", null),
      linked(reply("Kept too"), "b", "a"),
      linked(prompt("Wrong"), "c0", "b"),
      ...Array.from({ length: replies }, (_, at) => linked(reply("Wrong too"), `c${at + 1}`, `c${at}`)),
      linked(prompt("Again"), "d", parent),
    ].join("");
  const takenBack = async (content: string) =>
    [...rowsOf(await entriesOf(content), OVER)].flatMap(([{ text }, { isRewound }]) =>
      isRewound ? text : [],
    );
  expect(await takenBack(chain(1, "c1"))).toEqual([]);
  expect(await takenBack(chain(1, "unknown"))).toEqual([]);
  expect(await takenBack(chain(1, "b"))).toEqual(["Wrong", "Wrong too"]);
  expect(await takenBack(chain(1, null))).toEqual(["Kept", "Kept too", "Wrong", "Wrong too"]);
  expect(await takenBack(chain(200, "b"))).toHaveLength(PAGE_ENTRIES - 1);
});

test("a page only names its pictures, each is read by itself, and no type that can hold a script", async () => {
  const transcript = transcriptOf(
    record("user", [image(btoa("<svg>"), "image/svg+xml"), image(btoa("one")), image(btoa("two"))]) +
      result("r", [image(btoa("three"))]),
  );
  const { entries } = await readStretch(transcript, {});
  const pictures = entries.filter(({ kind }) => kind === "picture");
  const read = await Promise.all(
    pictures.map(({ offset, index }) => readPicture(transcript.path, offset, index)),
  );
  expect(read.map(({ bytes }) => String(bytes))).toEqual(["one", "two", "three"]);
  expect(pictures.map(({ sent }) => sent)).toEqual([true, true, false]);
  expect(JSON.stringify(entries)).not.toContain(btoa("three"));
  expect(await readPicture(transcript.path, 5, 0)).toBeUndefined();
  expect(await readPicture(transcript.path, 0, 2)).toBeUndefined();
});

test("a small picture keeps its shape, and is white where it was clear", async () => {
  const small = await Jimp.fromBuffer(
    await shrink(await new Jimp({ width: 960, height: 200 }).getBuffer("image/png")),
  );
  expect([small.width, small.height, small.getPixelColor(9, 9)]).toEqual([480, 100, 0xffffffff]);
});

test("paths are found in a message, and words that only look like one are not", () => {
  const text =
    "See src/a.ts:12:3, (b.py:7) and 문서/한글.md를. Not Node.js, and/or, 1/2.5, e.g. or https://x.dev/a.js.";
  const pieces = splitAtFileMentions(text);
  expect(pieces.map((piece) => piece.text).join("")).toBe(text);
  expect(pieces.flatMap(({ file }) => file ?? [])).toEqual([
    { path: "src/a.ts", line: 12 },
    { path: "b.py", line: 7 },
    { path: "문서/한글.md" },
  ]);
  expect(
    ["main.ts", "app/[id].tsx#L4-L9", "console.log", "cat a/b.ts", "javascript:a/b.c"].map(asFileMention),
  ).toEqual([{ path: "main.ts" }, { path: "app/[id].tsx", line: 4 }, undefined, undefined, undefined]);
  expect(
    ["./a.ts", "../b.ts", "/repo/c.ts", "../../d.ts", "/repository/e.ts"].map((path) =>
      pathInTree(path, "/repo/web", "/repo"),
    ),
  ).toEqual(["web/a.ts", "b.ts", "c.ts", undefined, undefined]);
  expect(namesEndingIn("a.ts", ["a.ts", "web/a.ts", "data.ts"])).toEqual(["a.ts", "web/a.ts"]);
});

test.each([400_000, 6_000_000])(
  "a conversation that begins with a screenshot of %i bytes keeps its first prompt and folder",
  (bytes) => {
    const { path } = transcriptOf(
      record("user", [{ type: "text", text: "Why is it red?" }, image("A".repeat(bytes))], {
        cwd: "/first",
      }) +
        reply("x".repeat(600_000), { cwd: "/first" }) +
        prompt("Thanks", { cwd: "/later" }),
    );
    expect(summariseTranscript(path)).toMatchObject({ firstPrompt: "Why is it red?", cwd: "/first" });
  },
);

// As the picker of Claude Code 2.1.358 shows the same files.
test.each([
  [prompt("Hi", { entrypoint: "remote" }), "Hi"],
  [prompt("<bash-input>ls</bash-input>"), "! ls"],
  [prompt("<command-name>/review</command-name>"), "/review"],
  [prompt("<command-name>/clear</command-name>") + prompt("Hi"), "Hi"],
  [record("user", [image("AAAA")]), "Untitled"],
  [prompt("Hi", { entrypoint: "sdk-cli" }), null],
  [prompt("Hi", { teamName: "crew" }), null],
  [prompt("Hi", { isSidechain: true }), null],
  ["", null],
])("Resume lists conversation %# as the picker does", (content, name) => {
  expect(summariseTranscript(transcriptOf(content).path).listedAs).toBe(name);
});
