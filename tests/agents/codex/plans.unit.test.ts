import { EventEmitter } from "node:events";
import { expect, test, vi } from "vitest";
import { Plans } from "../../../server/agents/codex/requests/plans.ts";
import { Thread } from "../../../server/agents/codex/threads/thread.ts";

test.each([
  ["plan", []],
  ["later", [["card", "answered-elsewhere"]]],
])(
  "an answer to a stored plan waits until its thread is read, whose last turn is %j",
  async (turn, closed) => {
    const thread = new Thread("thread");
    const item = { id: "card", kind: "plan" };
    const close = vi.fn();
    const requests = { addSource: () => [{ item, memo: { threadId: thread.id, turnId: "plan" } }], close };
    const sessions = { on: () => {}, find: () => ({}) };
    const threads = Object.assign(new EventEmitter(), {
      listing: { sessionOf: sessions.find },
      of: () => thread,
      find: () => thread,
      async inOrder(_, work) {
        thread.endedTurnId = turn;
        work();
      },
    });
    const plans = new Plans({ requests, sessions }, { responds: async () => true }, threads, {});
    plans.start();
    await plans.prepare(item, { decision: "allow" });
    expect(close.mock.calls).toEqual(closed);
  },
);
