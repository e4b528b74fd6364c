import { EventEmitter } from "node:events";
import { expect, test, vi } from "vitest";
import { PromptSender } from "../../server/agents/claude/prompts/sender.ts";

const pane = vi.hoisted(() => ({ box: "", entered: [], diesInPaste: true }));

vi.mock("../../server/agents/claude/prompts/in-front.ts", () => ({ checkAgentIsInFront: async () => {} }));
vi.mock("../../server/agents/claude/prompts/intake.ts", () => ({
  findIntake: async () => undefined,
  awaitIntake: async () => ({ outcome: "taken" }),
}));
vi.mock("../../server/agents/claude/prompts/typist.ts", () => ({
  PromptTypist: class {
    findDraft = async () => (pane.box ? { text: pane.box, typedIn: true } : undefined);
    erase = async () => Object.assign(pane, { box: "" });
    enter = async () => pane.entered.push(pane.box);
    async type([{ text }]) {
      pane.box += text;
      if (pane.diesInPaste) await new Promise(() => {});
    }
  },
}));

test("a prompt that a dying server left in the box is not taken for a person's draft", async () => {
  let earlier: object | undefined;
  function sendFromNewServer() {
    const sender = new PromptSender({ sessions: new EventEmitter() }, new EventEmitter(), {});
    const reach = (stage) => {
      earlier = { stage, at: 0 };
    };
    return sender.send({ pane: {} }, { text: "Go on", isUpload: () => false, progress: { earlier, reach } });
  }
  void sendFromNewServer();
  await expect.poll(() => pane.box).toContain("Go on");
  pane.diesInPaste = false;
  await sendFromNewServer();
  expect(pane.entered.map((text) => text.trim())).toEqual(["Go on"]);
});
