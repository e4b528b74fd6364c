import { describe, expect, test } from "vitest";
import { parseHookEvent } from "../../../../server/agents/claude/hooks/events.ts";
import { admit } from "../../../../server/agents/claude/requests/admission.ts";
import { needsScreen } from "../../../../server/agents/claude/requests/evidence.ts";
import { step } from "../../../../server/agents/claude/requests/life.ts";
import { factsOf, LAG_MS, RECONNECT_MS } from "../../../../server/agents/claude/requests/request.ts";
import { StartedCalls } from "../../../../server/agents/claude/requests/started-calls.ts";
import { CONFIRM_MS, MAX_DETAIL_BYTES, MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import {
  asked,
  BY_SUBAGENT,
  bash,
  dialogFor,
  ESCAPED,
  facts,
  file,
  heard,
  INPUT_BOX,
  observed,
  play,
  ran,
  refused,
  tap,
} from "./events.ts";

const WAITING = file("waiting", 1010);
const onScreen = [asked("a", 1000), [1200, observed(WAITING, dialogFor("a"))]];
const closedElsewhere = ["a: answered-elsewhere", "a: hook says nothing"];

describe("a device against another device, or the terminal", () => {
  test.each([
    ["allow", "deny", ran("a"), "a: ran"],
    ["deny", "allow", refused("a"), "a: did not run"],
    ["allow", "allow", ran("a"), "a: ran"],
  ])("of %s and %s at once, the first alone is sent", (first, second, result, run) => {
    const { told } = play(...onScreen, [2000, tap("a", first), tap("a", second)], [2100, result]);
    expect(told).toEqual([`a: hook says ${first}`, "a: refuse", "a: taken", run]);
  });

  test.each(["allow", "deny"])("after a Yes in the terminal, a late %s reaches nothing", (decision) => {
    const { told, paths } = play(
      ...onScreen,
      [2000, observed(WAITING, INPUT_BOX), tap("a", decision)],
      [2100, observed(file("busy", 2050), INPUT_BOX), tap("a", decision)],
      [3000, ran("a")],
      asked("next", 3100),
      [3300, observed(file("waiting", 3110), dialogFor("next")), tap("a", decision)],
    );
    expect(told).toEqual(["a: wait", ...closedElsewhere, "a: refuse", "a: ran", "a: refuse"]);
    expect(paths.next).toBe("direct");
  });

  test("an Esc in the terminal kills the hook, and no keys go out before its event is heard", () => {
    const dropped = { type: "hook-dropped", id: "a" };
    const { told } = play(
      ...onScreen,
      [2000, dropped, tap("a", "allow")],
      [2100, ESCAPED, tap("a", "allow")],
    );
    expect(told).toEqual([
      "a: hook says nothing",
      "a: wait",
      "a: answered-elsewhere",
      "a: did not run",
      "a: refuse",
    ]);
  });

  test("a denial is not called taken at once, since a Yes in the terminal may have beaten it", () => {
    const busy = observed(file("busy", 2010), INPUT_BOX);
    const sent = [...onScreen, [2000, tap("a", "deny")], [2100, busy]];
    expect(play(...sent).told).toEqual(["a: hook says deny"]);
    expect(play(...sent, [2001 + LAG_MS, busy], [9000, ran("a")]).told).toEqual([
      "a: hook says deny",
      "a: taken",
      "a: overtaken",
      "a: ran",
    ]);
  });

  test("an allow that an Esc beat is overtaken, and one whose tool was stopped later is not", () => {
    const allowed = [...onScreen, [2000, tap("a", "allow")]];
    const idle = observed(file("idle", 2010), INPUT_BOX);
    expect(play(...allowed, [2100, idle], [2200, ESCAPED]).told.slice(1, 2)).toEqual(["a: overtaken"]);
    const stopped = heard({ type: "interrupted", byRefusal: false });
    const busy = observed(file("busy", 2010), INPUT_BOX);
    expect(play(...allowed, [2100, busy], [2200, stopped]).told).toEqual(["a: hook says allow", "a: taken"]);
  });

  test("a denial waits for the end of its batch where one is due, however long the tool of a Yes runs", () => {
    const busy = { ...observed(file("busy", 2010), INPUT_BOX), isBatchEndDue: true };
    const sent = [...onScreen, [2000, tap("a", "deny")], [2001 + LAG_MS, busy]];
    expect(play(...sent, [9000, ran("a")]).told).toEqual(["a: hook says deny", "a: overtaken", "a: ran"]);
    expect(play(...sent, [2900, refused("a")]).told.slice(1)).toEqual(["a: taken", "a: did not run"]);
  });

  test("an allow is not called taken while the event of an Esc is late", () => {
    const idle = [2001 + LAG_MS, observed(file("idle", 2010), INPUT_BOX)];
    const { told } = play(...onScreen, [2000, tap("a", "allow")], idle, [2900, ESCAPED]);
    expect(told).toEqual(["a: hook says allow", "a: overtaken", "a: did not run"]);
  });

  test.each([
    ["deny", "its batch's end", "the next call's Esc", ESCAPED],
    ["allow", "its run", "its batch's end", refused("a")],
  ])("of a %s, with %s missed, %s says nothing", (decision, _missed, _next, event) => {
    const { told } = play(...onScreen, [2000, tap("a", decision)], [4500, { ...event, missedAt: 4400 }]);
    expect(told).toEqual([`a: hook says ${decision}`]);
  });

  test("a denial of a call with no id is overturned by a like call's run only if no event was missed", () => {
    const denied = [asked("a", 1000, { callId: null }), [2000, tap("a", "deny")]];
    const toldWith = (missedAt) => play(...denied, [9000, { ...ran("a"), missedAt }]).told.slice(1);
    expect([toldWith(0), toldWith(2500)]).toEqual([["a: overtaken"], []]);
  });

  test("a request that is over does not stand for the next one's wait", () => {
    const { effects } = step(play(...onScreen).requests, observed(file("waiting", 3000)), 3100);
    expect(effects.map(({ type }) => type)).toEqual(["close-card", "end-hook"]);
  });

  test("an answer with no sign is never called taken", () => {
    const later = [2000 + CONFIRM_MS, observed(WAITING, dialogFor("a")), heard({ type: "stopped" })];
    expect(play(...onScreen, [2000, tap("a", "allow")], later).told).toEqual(["a: hook says allow"]);
  });

  test("three that wait together are each answered on their own", () => {
    const { told } = play(
      ...["a", "b", "c"].map((command) => asked(command, 1000)),
      [1200, observed(WAITING, dialogFor("a", 3))],
      // The file still says "waiting": only the screen tells of the Yes to the first.
      [2000, observed(WAITING, dialogFor("b", 2)), tap("c", "deny")],
      [2800, observed(WAITING, dialogFor("b", 1)), tap("b", "allow")],
      [2900, observed(file("busy", 2850), INPUT_BOX)],
    );
    expect(told).toEqual([
      ...closedElsewhere,
      "c: hook says deny",
      "c: taken",
      "b: hook says allow",
      "b: taken",
    ]);
  });

  test("a refusal in the terminal says nothing of which of two calls did not run", () => {
    expect(play(asked("a", 1000), asked("b", 1000), [2000, ESCAPED]).told.join()).not.toContain("run");
  });

  test("a killed session takes its request with it", () => {
    const { told, requests } = play(...onScreen, [2000, { type: "session-ended" }, tap("a", "allow")]);
    expect([told, requests]).toEqual([["a: gone", "a: hook says nothing", "a: refuse"], []]);
  });

  test("a rule's answer is followed until its call has run", () => {
    const byRule = [1000, { type: "answered-by-rule", id: "a", facts: facts("a", 1000) }, tap("a", "deny")];
    const { told, requests } = play(byRule, [2000, ran("b"), ran("a")]);
    expect([told, requests]).toEqual([["a: refuse", "a: ran"], []]);
  });
});

describe("a request whose hook has gone", () => {
  const byScreen = [...onScreen, [2000, { type: "hook-dropped", id: "a" }], [3000, onScreen[1][1]]];

  test("is answered by keys, once, and Always only from a card that showed the dialog's rule", () => {
    const taps = [tap("a", "always", "direct"), tap("a", "always", "screen"), tap("a", "allow", "screen")];
    const { told, paths } = play(...byScreen, [3100, ...taps]);
    expect([paths.a, told.slice(1)]).toEqual(["screen", ["a: refuse", "a: keys", "a: refuse"]]);
  });

  test("keeps its dialog from getting a second card while the keys go out", () => {
    const explains = (...rows) =>
      step(play(...byScreen, ...rows).requests, onScreen[1][1], 3300).effects.map(({ type }) => type);
    const pressing = [3100, tap("a", "allow", "screen")];
    expect(explains(pressing)).toEqual(["explain-wait"]);
    expect(explains(pressing, [3200, { type: "keys-done", id: "a" }])).toEqual([]);
  });
});

describe("a background subagent", () => {
  const busy = file("busy", 500);
  const held = [asked("a", 1000, BY_SUBAGENT), [5000, observed(busy), heard({ type: "stopped" })]];

  test("is held for a device, whose answer nothing can beat", () => {
    expect(play(...held, [6000, tap("a", "allow")]).told).toEqual(["a: hook says allow", "a: taken"]);
  });

  test("is let through to the terminal when someone sits down there, and can still be answered", () => {
    const { told, paths } = play(
      ...held,
      [6000, observed(busy, undefined, true)],
      [6200, observed(file("waiting", 6100), dialogFor("a")), tap("a", "allow", "screen")],
    );
    expect([told, paths.a]).toEqual([["a: hook says nothing", "a: keys"], "screen"]);
  });
});

describe("a request whose dialog was never seen", () => {
  const next = file("waiting", 1600);
  const missed = (since) => ({ type: "events-missed", since });
  const toldAfter = (...rows) => play(...rows, [5000, observed(next, dialogFor("next"))]).told;
  const joinsWait = [1650, observed(next, dialogFor("next"))];

  test("gives way to another's dialog if its call's end may have been missed", () => {
    const started = { callId: "a", at: 1000 };
    const asking = { call: bash("a"), askedBy: 1400, subagent: null, started, missedAt: 1300 };
    expect(toldAfter(asked("a", 1400, admit([], asking, 1400)), joinsWait)).toEqual(closedElsewhere);
    expect(toldAfter(asked("a", 1000), [1500, missed(1300)], joinsWait)).toEqual(closedElsewhere);
    expect(toldAfter(asked("a", 1000), joinsWait, [3000, missed(1300)])).toEqual(closedElsewhere);
  });

  test("has the screen read until that is settled, and is first given time to be drawn", () => {
    const { requests, told } = play(asked("a", 1000), [1500, missed(1300)], joinsWait);
    expect([told, needsScreen(requests, next, 60_000)]).toEqual([[], true]);
  });

  test("keeps its card otherwise, since its dialog may only be hard to read", () => {
    expect(toldAfter(asked("a", 1000), joinsWait)).toEqual([]);
    expect(toldAfter(asked("a", 1000), joinsWait, [3000, missed(2000)])).toEqual([]);
  });
});

describe("after kill -9 of the server", () => {
  const restored = (memo, status) => [9000, { type: "restored", id: "a", facts: memo, status }];
  const stored = JSON.parse(JSON.stringify(factsOf(play(...onScreen).requests[0])));
  const ofLastRelease = facts("a", 1000, { seen: true, waitingSince: 1010 });

  test.each([stored, ofLastRelease])("an answer waits for the hook to come back", (memo) => {
    const { told } = play(
      restored(memo, WAITING),
      [9100, observed(WAITING, dialogFor("a")), tap("a", "deny")],
      [9400, { type: "hook-opened", id: "a" }, tap("a", "deny")],
    );
    expect(told).toEqual(["a: wait", "a: hook says deny"]);
  });

  test.each([stored, facts("a", 1000)])("the same command in a later wait is another request", (memo) => {
    const again = file("waiting", 5000);
    const { told } = play(restored(memo, again), [
      12_000,
      observed(again, dialogFor("a")),
      tap("a", "allow"),
    ]);
    expect(told).toEqual(["a: answered-elsewhere", "a: refuse"]);
  });

  test("a held subagent's card is gone if its hook gave up, whatever dialog is up by then", () => {
    const next = file("waiting", 5000);
    const { told } = play(
      restored(facts("a", 1000, BY_SUBAGENT), next),
      [9100, observed(next, dialogFor("a")), tap("a", "allow")],
      [9000 + RECONNECT_MS, observed(next, dialogFor("a")), tap("a", "allow")],
    );
    expect(told).toEqual(["a: wait", "a: gone", "a: refuse"]);
  });

  test("a wall clock that was set while the request waited does not end it", () => {
    const memo = facts("a", 1000, { wallAheadMs: 6000 });
    expect(play(restored(memo, file("waiting", 7010))).told).toEqual([]);
    expect(play(restored({ ...memo, wallAheadMs: 0 }, file("waiting", 7010))).told).toHaveLength(1);
  });
});

test("of two like calls a request is the first's, unless that one's end may have been missed", () => {
  const idTaken = (missedAt) => {
    const calls = new StartedCalls();
    for (const callId of ["first", "second"])
      calls.note({ happening: { type: "tool-started", callId, call: bash("a") }, subagent: null }, 60_000);
    return calls.take(bash("a"), null, missedAt).callId;
  };
  expect([idTaken(0), idTaken(59_500)]).toEqual(["first", "second"]);
});

describe("a hook gets no card", () => {
  const asking = { call: bash("a"), askedBy: 1000, subagent: null, status: WAITING, inTmux: true };
  const admits = (more, now, others = []) => Boolean(admit(others, { ...asking, ...more }, now));

  test("if a frozen server reads it after its dialog was answered", () => {
    const payload = {
      hook_event_name: "PermissionRequest",
      session_id: "s",
      tool_name: "Bash",
      tool_input: {},
    };
    // The script began within the first second, as its id says.
    expect(parseHookEvent(`ask=77-0&payload&${JSON.stringify(payload)}`).askedBy).toBe(asking.askedBy);
    expect(admits({}, 6000)).toBe(true);
    expect(admits({ status: file("busy", 3000) }, 6000)).toBe(false);
    expect(admits({ status: file("waiting", 3000) }, 6000)).toBe(false);
  });

  test("if it is late and the wait may be another call's, but it does if there can be no other", () => {
    const calls = new StartedCalls();
    const begin = (callId) =>
      calls.note({ happening: { type: "tool-started", callId, call: bash(callId) }, subagent: null }, 900);
    begin("a");
    const started = calls.take(bash("a"), null, -Infinity);
    const admitsLate = (kind, missedAt = -Infinity) =>
      admits({ started, isOnlyCall: calls.isOnlyCall(started, missedAt), status: file(kind, 3000) }, 6000);
    expect([admitsLate("waiting"), admitsLate("busy"), admitsLate("waiting", 5000)]).toEqual([
      true,
      false,
      false,
    ]);
    begin("b");
    expect(admitsLate("waiting")).toBe(false);
  });

  test("if it is late and has been killed, and it loses its card if the only dialog is another's", () => {
    expect([admits({ isHookGone: true }, 6000), admits({ isHookGone: true }, 1100)]).toEqual([false, true]);
    const late = asked("a", 6000, admit([], asking, 6000));
    const toldWith = (queued) =>
      play(late, asked("b", 6000), [6100, observed(WAITING, dialogFor("b", queued))]).told;
    expect([toldWith(1), toldWith(2)]).toEqual([closedElsewhere, []]);
  });

  test("if it first asked a server that crashed, and there is a screen to go by", () => {
    expect(admits({ askedBefore: true }, 1100)).toBe(false);
    expect(admits({ askedBefore: true, inTmux: false }, 1100)).toBe(true);
  });

  test("if its call ended while the rules were being checked", () => {
    const calls = new StartedCalls();
    const note = (happening) => calls.note({ happening, subagent: null }, 1000);
    note({ type: "tool-started", callId: "first", call: bash("a") });
    const started = calls.take(bash("a"), null, -Infinity);
    expect(admits({ started }, 1100)).toBe(true);
    note({ type: "interrupted" });
    note({ type: "tool-started", callId: "second", call: bash("a") });
    expect(admits({ started }, 1100)).toBe(false);
    expect(admits({ started: calls.take(bash("a"), null, -Infinity) }, 1100)).toBe(true);
  });

  test("if its call was allowed at the desk and has run before the hook got through", () => {
    const calls = new StartedCalls();
    const note = (type, callId) =>
      calls.note({ happening: { type, callId, call: bash("a") }, subagent: null }, 60_000);
    const admitsAfterRun = (callId, { command = "a", subagentId = null, missedAt = 0 } = {}) => {
      note("tool-started", callId);
      note("tool-ran", callId);
      return admits({ started: calls.take(bash(command), subagentId, missedAt) }, 1100);
    };
    expect(admitsAfterRun("first")).toBe(false);

    // Each of these may be for a call whose start went unheard.
    expect(admits({ started: calls.take(bash("a"), null, 0) }, 1100)).toBe(true);
    expect(admitsAfterRun("second", { missedAt: 61_000 })).toBe(true);
    expect(admitsAfterRun("third", { command: "b" })).toBe(true);
    expect(admitsAfterRun("fourth", { subagentId: "sub" })).toBe(true);

    // With a like call under way, both requests get a card: either may be the one that waits.
    note("tool-started", "fifth");
    expect([calls.take(bash("a"), null, 0)?.callId, calls.take(bash("a"), null, 0)]).toEqual([
      "fifth",
      undefined,
    ]);
  });

  test("past the limits", () => {
    const { requests } = play(
      ...Array.from({ length: MAX_PENDING_PER_SESSION }, (_, n) => asked(`c${n}`, 1)),
    );
    expect([admits({}, 1100, requests.slice(1)), admits({}, 1100, requests)]).toEqual([true, false]);
    expect(admits({ call: bash("a".repeat(MAX_DETAIL_BYTES)) }, 1100)).toBe(false);
  });
});
