import { expect, test, vi } from "vitest";
import { PromptTypist } from "../../server/agents/claude/prompts/typist.ts";

const pane = vi.hoisted(() => ({ looks: 0 }));

vi.mock("../../server/tmux/input.ts", () => ({ typeInPane: async () => true }));
vi.mock("../../server/tmux/capture.ts", () => ({
  // A spinner turns at each look. The third, made for a second round of keys, finds the first one's work.
  async capturePane() {
    const [box, column] = ++pane.looks < 3 ? ["a draft", 9] : ["Press up to edit queued messages", 2];
    const edge = "─".repeat(40);
    return { text: [`Working ${pane.looks}`, edge, `❯ ${box}`, edge].join("\n"), cursor: { row: 2, column } };
  },
}));

test("a hint that takes a draft's place between two looks is known for an empty box", async () => {
  await new PromptTypist({}).erase();
  expect(pane.looks).toBe(4);
});
