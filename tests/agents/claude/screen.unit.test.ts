import { expect, test } from "vitest";
import { pressOption } from "../../../server/agents/claude/requests/press-option.ts";
import { isSameDialog, keyToward, readScreen } from "../../../server/agents/claude/screen/screen.ts";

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

const folderDialog = (cursor: number, footer = "To add it, press ↓ to Yes, then Enter") =>
  readScreen(`${"─".repeat(100)}
 Adding a new directory:

 ${cursor === 0 ? "❯" : " "} No, start without it
 ${cursor === 1 ? "❯" : " "} Yes, add it

 ${footer} · esc to exit`).dialog;

test("a dialog that refuses its first key is not taken for answered, and gets the key again", async () => {
  const first = folderDialog(0, "enter to confirm");
  const [refusing, again, moved] = [-1, 0, 1].map((cursor) => folderDialog(cursor));
  expect([refusing, again, moved].map((shown) => isSameDialog(shown, first))).toEqual([true, true, true]);

  const keys = [];
  const opening = [first, refusing];
  const look = async () => {
    const dialog = opening.shift() ?? [first, again, moved][keys.length];
    return dialog ? { dialog, type: async (key) => keys.push(key) > 0 } : "gone";
  };
  expect(await pressOption(first.options[1], look)).toBe("taken");
  expect(keys).toEqual(["\x1b[B", "\x1b[B", "\r"]);
});
