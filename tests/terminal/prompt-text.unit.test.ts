import { expect, test } from "vitest";
import { readPromptBox } from "../../server/agents/claude/screen/prompt-box.ts";
import { boxShows, promptParts, withoutPasteTags } from "../../server/agents/claude/screen/prompt-text.ts";
import { promptsIn, queueAfter, readIntake } from "../../server/agents/claude/transcript/prompt-records.ts";
import { preparePaste } from "../../server/tmux/input.ts";

const EDGE = "─".repeat(20);
const boxOf = (lines: string[], row: number, column: number, shown = false) =>
  readPromptBox({ text: lines.join("\n"), cursor: { row, column, shown } });
const record = (fields: object) => JSON.stringify({ ...fields, timestamp: "2026-01-01T00:00:00Z" });
const queueing = (operation: string, content?: string) =>
  record({ type: "queue-operation", operation, content });

test("text is known to be typed only once the cursor has moved into it", () => {
  const screen = [EDGE, '❯ Try "fix the lint errors"', EDGE, ""];
  expect([boxOf(screen, 1, 2)?.typedIn, boxOf(screen, 1, 9)?.typedIn]).toEqual([false, true]);
});

test("a box above a shell's cursor, and a dialog, are no prompt", () => {
  expect(boxOf([EDGE, "❯ ", EDGE, "suspended", "$ "], 4, 2, true)).toBeUndefined();
  expect(boxOf(["❯ a prompt", EDGE, " Do you want to proceed?", " ❯ 1. Yes"], 3, 1)).toBeUndefined();
});

test("a box is compared across wrapped rows, and by its end once it has scrolled", () => {
  const whole = boxOf([EDGE, "❯ see [Image", "  #3] 한", "  글 ❤", EDGE], 3, 6);
  expect(boxShows(whole, "see [Image #0] 한글 ❤️ ")).toBe(true);
  expect(boxShows(whole, "see [Image #0]")).toBe(false);
  const scrolled = boxOf([`─── ↑ 4 more ${EDGE}`, "  five", "  six", EDGE], 2, 5);
  expect(["four five six", "four five"].map((text) => boxShows(scrolled, text))).toEqual([true, false]);
});

test("only an uploaded picture is pasted by itself", () => {
  const parts = promptParts("like /app/logo.png\r\nbut /my\\ uploads/a.JPG\n", (path) =>
    path.startsWith("/my "),
  );
  expect(parts).toEqual([
    { text: "like /app/logo.png\nbut " },
    { text: "/my\\ uploads/a.JPG", image: "/my uploads/a.JPG" },
    { text: " " },
  ]);
});

test("the tags around a long paste are dropped", () => {
  const paste = '\n\n<pasted_content id="08f4">\na\nb\n</pasted_content id="08f4">\n';
  expect(withoutPasteTags(paste)).toBe("a\nb\n");
  expect(withoutPasteTags(`Look:${paste}Why?`)).toBe("Look:\na\nb\nWhy?");
});

test("a prompt is taken only by a new record of the same text", () => {
  const user = (content: string, more = {}) => record({ type: "user", message: { content }, ...more });
  const outcomes = [
    user("run tests"),
    queueing("enqueue", "run tests"),
    user("run testsdelete the old"),
    user("run tests", { promptSource: "queued" }),
    queueing("remove", "run tests"),
  ].map((line) => readIntake(line, "run tests ")?.intake?.outcome);
  expect(outcomes).toEqual(["taken", "taken", undefined, undefined, undefined]);
});

test("the queue holds a person's prompts until they are read, fetched back, or their process is gone", () => {
  const lines = [
    queueing("enqueue", "<task-notification>done</task-notification>"),
    ...["a", "b", "c", "d"].map((text) => queueing("enqueue", text)),
    queueing("dequeue"),
    queueing("popAll", "c"),
  ];
  const queued = (startedAt: number) =>
    promptsIn(lines.reduce((queue, line) => queueAfter(queue, line, startedAt), []));
  expect(queued(0)).toEqual(["b", "d"]);
  expect(queued(Date.parse("2026-01-02"))).toEqual([]);
});

test("no control byte goes through a buffer, where tmux 3.7 would turn it into text", () => {
  expect(preparePaste("%1", "\x1b[B", false)).toMatchObject({
    content: "\n",
    command: expect.stringContaining('-s "\\033\\133\\102"'),
  });
});
