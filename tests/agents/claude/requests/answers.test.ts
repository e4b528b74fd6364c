import { expect, test, vi } from "vitest";
import { screenSource } from "../../../../server/agents/claude/requests/answers.ts";
import { dialogFor } from "./events.ts";

vi.mock("../../../../server/tmux/input.ts", () => ({ typeInPane: async (pane) => pane.takeKey() }));

/** Answers a dialog whose agent has ended by the first look after the key. */
async function answerAndEnd(label: string) {
  const dialog = { ...dialogFor("a").dialog, options: [{ label, meaning: "deny", position: 0 }] };
  const session = { ending: null, status: null, pane: { takeKey: () => (session.ending = "Gone") } };
  const requests = {
    session,
    shown: { since: 0 },
    unhooked: { itemId: "card", dialog, deliver: (press) => press() },
    observe: async () => ({ screen: session.ending ? undefined : { showing: "dialog", dialog } }),
    observeSoon() {},
  };
  return (await screenSource(() => requests).prepare({ id: "card" }, { decision: "deny" }))();
}

test("an agent's end confirms the answer that told it to exit, and no other", async () => {
  expect(await Promise.all(["No, exit", "No"].map(answerAndEnd))).toEqual(["taken", "unconfirmed"]);
});
