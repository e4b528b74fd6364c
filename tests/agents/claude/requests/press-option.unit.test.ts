import { expect, test } from "vitest";
import { pressOption } from "../../../../server/agents/claude/requests/press-option.ts";
import { dialogFor } from "./events.ts";

const { dialog } = dialogFor("a");

/** Presses Yes. Each look finds the next of `finds`, where a boolean is the dialog, and whether it takes a key. */
async function press(...finds) {
  const typed = [];
  const delivery = await pressOption(dialog.options[0], async () => {
    const found = finds.length > 1 ? finds.shift() : finds[0];
    return typeof found === "string" ? found : { dialog, type: async (key) => found && typed.push(key) > 0 };
  });
  return [delivery, ...typed];
}

test("a screen that cannot be read is not taken for one whose dialog has gone", async () => {
  const results = await Promise.all([press("unread"), press(true, "unread"), press("unread", true, "gone")]);
  expect(results).toEqual([["unconfirmed"], ["unconfirmed", "1"], ["taken", "1"]]);
});

test("a key that tmux held back, since the screen had changed, does not count as an answer", async () => {
  expect(await press(false, "gone")).toEqual(["overtaken"]);
  expect(await press(false, true, "gone")).toEqual(["taken", "1"]);
});
