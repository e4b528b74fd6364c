import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import { step } from "../../../../server/agents/claude/requests/life.ts";
import { routeOf } from "../../../../server/agents/claude/requests/route.ts";
import { BY_SUBAGENT, bash, dialogFor, facts, file, heard, INPUT_BOX, observed } from "./events.ts";

// Two of them ask for the same command, and one is a subagent's.
const CAST = { a: ["ls"], twin: ["ls"], b: ["rm x"], sub: ["make", BY_SUBAGENT] };
const commandOf = (id) => CAST[id][0];
const subagentOf = (id) => CAST[id][1]?.subagentId ?? null;

const id = fc.constantFrom(...Object.keys(CAST));
const about = (...types) => fc.record({ type: fc.constantFrom(...types), id });
const screen = fc.oneof(
  fc.constantFrom(undefined, INPUT_BOX),
  fc.tuple(id.map(commandOf), fc.integer({ min: 1, max: 3 })).map((shown) => dialogFor(...shown)),
);
const action = fc.oneof(
  {
    weight: 4,
    arbitrary: about("ask", "ask", "ask", "restore", "hook-opened", "hook-dropped", "hook-dropped"),
  },
  { weight: 3, arbitrary: fc.record({ type: fc.constant("observe"), screen, atDesk: fc.boolean() }) },
  {
    weight: 3,
    arbitrary: fc.record({ type: fc.constantFrom("allow", "deny", "always"), id, checked: fc.boolean() }),
  },
  fc.record({ type: fc.constant("file"), kind: fc.constantFrom("waiting", "waiting", "busy", "idle", null) }),
  about("tool-ran", "batch-ended", "interrupted", "stopped", "started", "subagent-stopped", "keys-done"),
);
const history = fc.array(fc.tuple(fc.constantFrom(0, 20, 400, 800, 3000), action), {
  maxLength: 60,
  size: "max",
});

/** Plays a history, and checks each answer against a record that it keeps by itself. Returns the ways used. */
function check(actions) {
  let [requests, now, status, shown] = [[], 10_000, null, undefined];
  const cards = new Map();
  const ended = new Set();
  const hooks = new Set();
  const routes = [];
  const find = (id) => requests.find((request) => request.id === id);

  function takeAnswer(id, route) {
    deepStrictEqual([cards.get(id), ended.has(id)], ["up", false]);
    cards.set(id, route);
    routes.push(route);
  }

  function apply(event) {
    const result = step(Object.freeze(requests.map(Object.freeze)), event, now);
    requests = result.requests;
    for (const { type, request, answer } of result.effects) {
      if (type === "end-hook") deepStrictEqual(hooks.delete(request.id), true);
      if (type === "confirm") deepStrictEqual(cards.get(request.id), "hook");
      if (type === "close-card") {
        deepStrictEqual(cards.get(request.id), "up");
        cards.set(request.id, "closed");
      }
      if (!answer) continue;
      deepStrictEqual(event, { type: "answered-by-hook", id: request.id, answer });
      deepStrictEqual(request.call, bash(commandOf(request.id)));
      takeAnswer(request.id, "hook");
    }
  }

  function openHook(id) {
    if (!find(id)) return;
    hooks.add(id);
    apply({ type: "hook-opened", id });
  }

  function tap({ type: decision, id, checked }) {
    const answer = { decision };
    const route = routeOf(find(id), { answer, shownPath: "screen", since: now, screen: shown }, now);
    // Unchecked, it stands for an answer whose route was chosen before the latest events.
    if (route === "hook" || !checked) apply({ type: "answered-by-hook", id, answer });
    else if (route === "keys") {
      deepStrictEqual(find(id).dialog, shown.dialog);
      deepStrictEqual(shown.dialog.fingerprint, commandOf(id));
      takeAnswer(id, "keys");
      apply({ type: "answered-by-keys", id });
    }
  }

  for (const [gap, action] of actions) {
    now += gap;
    const { type, id } = action;
    if (type === "ask" || type === "restore") {
      if (cards.has(id)) continue;
      cards.set(id, "up");
      const known = facts(commandOf(id), now, { callId: id, ...CAST[id][1] });
      apply({ type: type === "ask" ? "raised" : "restored", id, facts: known, status });
      if (type === "ask") openHook(id);
    } else if (type === "hook-opened") openHook(id);
    else if (type === "hook-dropped" || type === "keys-done") apply(action);
    else if (type === "file") status = action.kind && file(action.kind, now);
    else if (type === "observe") {
      shown = action.screen;
      apply(observed(status, shown, action.atDesk));
    } else if ("checked" in action) tap(action);
    else {
      apply(heard({ type, callId: id, callIds: [id], call: bash(commandOf(id)) }, subagentOf(id)));
      if (cards.has(id)) ended.add(id);
    }
    // No hook is left hanging behind a card that is no longer up.
    for (const open of hooks) deepStrictEqual(cards.get(open), "up");
  }
  apply({ type: "session-ended" });
  deepStrictEqual([requests, [...hooks], [...cards.values()].includes("up")], [[], [], false]);
  return routes;
}

test("in any order of events, an answer reaches the request that the person saw, once, or nothing", () => {
  const routes = [];
  fc.assert(
    fc.property(history, (actions) => void routes.push(...check(actions))),
    { seed: 7, numRuns: 500 },
  );
  expect(new Set(routes)).toEqual(new Set(["hook", "keys"]));
});
