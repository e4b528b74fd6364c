import { EventEmitter } from "node:events";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { TurnEnds } from "../../server/inbox/replies/turn-ends.ts";
import { BACKLOG_MS } from "../../shared/agents/limits.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

/** One session that nobody watches. `clock` is the agent's: it moves on with each thing that the agent does. */
function start({ toldAt = 0 } = {}) {
  let clock = 1;
  let lastReply = null;
  const session = {
    id: "s",
    heard: true,
    view: { state: "working", since: clock },
    status: { since: clock },
  };
  const sessions = Object.assign(new EventEmitter(), { live: () => [session] });
  const events = new EventEmitter();
  const reconciler = { reports: new Map(), typedAt: () => 0, readFailure() {} };
  const agents = { lastReply: async () => lastReply };
  const core = { link: { presence: { on() {}, touchedAt: () => 0 } }, onStop() {} };
  const told = [];
  new TurnEnds(core, { sessions, events, reconciler, agents }, { lastAt: () => toldAt }).on(
    "unwatched",
    (_, { text }) => told.push(text),
  );

  function report(state) {
    const before = session.view;
    session.status = { since: ++clock };
    session.view = { state, since: clock };
    if (state !== before.state) sessions.emit("changed", session, before);
  }
  return {
    told,
    report,
    /** `seenLate` are states that the server gets to only after the reply was written. */
    endTurn(text, seenLate = []) {
      lastReply = { text, at: ++clock };
      for (const state of [...seenLate, "idle"]) report(state);
    },
    hear: (type, reply?) => events.emit("event", { happening: { type, reply } }, session),
    missEvents: () => events.emit("missed", 1),
    wait: (ms = 10_000) => vi.advanceTimersByTimeAsync(ms),
  };
}

test("a reply that the transcript gave is not told again by its late event, but the next turn's is", async () => {
  const { told, report, endTurn, hear, wait } = start();
  endTurn("Done.");
  await wait();
  hear("stopped", "Done.");
  await wait();
  expect(told).toEqual(["Done."]);

  report("working");
  hear("stopped", "Done.");
  endTurn("Done.");
  await wait();
  expect(told).toEqual(["Done.", "Done."]);
});

test.each([500, 2000])(
  "a turn whose last event is lost is told once, though its first ones come %i ms after its end",
  async (lateMs) => {
    const { told, endTurn, hear, missEvents, wait } = start();
    missEvents();
    endTurn("Done.");
    await wait(lateMs);
    hear("prompted");
    hear("tool-started");
    await wait();
    expect(told).toEqual(["Done."]);
  },
);

test("a whole turn that went unseen is told, and the one before it is not told again", async () => {
  const { told, endTurn, missEvents, wait } = start();
  endTurn("First.");
  await wait();
  missEvents();
  await wait();
  endTurn("Second.");
  missEvents();
  await wait();
  expect(told).toEqual(["First.", "Second."]);
});

test("a turn whose last event is lost is told, though the clock was set back since the one before it", async () => {
  const { told, endTurn, missEvents, wait } = start({ toldAt: 10_000 });
  missEvents();
  endTurn("Done.");
  await wait();
  expect(told).toEqual(["Done."]);
});

test("a turn whose last event is lost is told, though it was seen to be working after its end", async () => {
  const { told, endTurn, missEvents, wait } = start();
  missEvents();
  endTurn("Done.", ["waiting", "working"]);
  await wait();
  expect(told).toEqual(["Done."]);
});

test("events that are missed just before a catch-up is due get their own time to show", async () => {
  const { told, endTurn, missEvents, wait } = start();
  missEvents();
  await wait(BACKLOG_MS - 10);
  missEvents();
  await wait(300);
  endTurn("Done.", ["waiting", "working"]);
  await wait();
  expect(told).toEqual(["Done."]);
});
