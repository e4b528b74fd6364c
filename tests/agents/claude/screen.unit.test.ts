import { expect, test } from "vitest";
import { keyToward, readScreen } from "../../../server/agents/claude/screen/screen.ts";

test("auto mode's notice behind a gateway can be passed, and offers no other mode", () => {
  const { dialog } = readScreen(`${"─".repeat(100)}
  Auto mode can't check actions in this session

  You can stay in auto mode and approve each action that needs the check yourself.

  enter to stay in auto mode · shift+tab to leave for accept edits mode and stop · esc to cancel`);
  expect(dialog.options.map((option) => [option.label, keyToward(dialog, option)])).toEqual([
    ["Stay in auto mode", { key: "\r", final: true }],
    ["Cancel", { key: "\x1b", final: true }],
  ]);
});
