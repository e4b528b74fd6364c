import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { choicesIn, lastingArguments } from "../../server/agents/claude/sessions/launch-arguments.ts";
import { lastChoices } from "../../server/agents/claude/transcript/last-choices.ts";
import { parsePsStart } from "../../server/platform/process-start.ts";

test.each([
  [
    ["-c", "--settings", "a.json", "do it"],
    ["--settings", "a.json"],
  ],
  [
    ["--resume", "id", "--add-dir=a b", "--tools", ""],
    ["--add-dir", "a b", "--tools", ""],
  ],
  [
    ["--append-system-prompt", "- be brief", "--", "--bare"],
    ["--append-system-prompt", "- be brief"],
  ],
  [["--dangerously-skip-permissions", "do it", "-w", "fix"], ["--allow-dangerously-skip-permissions"]],
])("of %j, what lasts is %j", (args, lasting) => {
  expect(lastingArguments(args)).toEqual(lasting);
});

test("a line from macOS's ps gives options and variables that hold spaces", () => {
  const command = "claude --disallowedTools Bash(git *) Edit --model opus fix it";
  const { args, env } = parsePsStart(command, `${command} HOME=/Users/a b FLAGS=-x --y=1 EMPTY=`);
  expect(env).toEqual({ HOME: "/Users/a b", FLAGS: "-x --y=1", EMPTY: "" });
  expect(lastingArguments(args)).toEqual(["--disallowedTools", "Bash(git *) Edit"]);
  expect(choicesIn(args).model).toBe("opus");
});

test("a model from the picker counts if this process chose it", async () => {
  const folder = mkdtempSync(join(tmpdir(), "pocketdeck-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const records = [
    "<command-name>/model</command-name>\n<command-args></command-args>",
    "<local-command-stdout>Set model to `Opus 5.6 (1M context)` for this session</local-command-stdout>",
  ].map((content) => JSON.stringify({ type: "user", timestamp: new Date(2000), message: { content } }));
  const path = join(folder, "transcript.jsonl");
  writeFileSync(path, records.join("\n"));
  expect((await lastChoices(path, 1000)).model).toBe("claude-opus-5-6[1m]");
  expect((await lastChoices(path, 3000)).model).toBeUndefined();
});
