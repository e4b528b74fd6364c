import { expect, test } from "vitest";
import { formatBaton, parseBaton } from "../../server/loop/bus.ts";
import { type Baton, FRESH_BATON, findOption } from "../../shared/loop/baton.ts";
import { blockedGate } from "../../shared/loop/gates.ts";
import { move } from "../../shared/loop/moves.ts";

const maxRounds = 8;
const steps = { input: "Flick", screen: "Library", log: "Frames", saveTo: "logs" };
const STARTED = move(FRESH_BATON, { type: "start", ticket: "001-list", branch: "work" });

const answer = (baton: Baton, label: string, note = "") =>
  move(baton, { type: "release", option: findOption(baton.gate, label), note, maxRounds });

/** Plays the rest of a round, whose review accepts. */
function accept(from: Baton, question?: string): Baton {
  let baton = from;
  while (baton.state !== "review_requested") baton = move(baton, { type: "finished" });
  const check = question && { question, steps, failed: false };
  return move(baton, { type: "reviewed", accepted: true, overturned: false, maxRounds, check });
}

const FAILED = answer(accept(STARTED, "Smooth?"), "Fail", "It jumps");

test("a failed check comes back until it is passed or waived, whatever the review asks", () => {
  const back = accept(FAILED);
  expect(back.gate).toMatchObject({ kind: "device", question: "Smooth?", check: steps });
  expect(accept(answer(back, "Fail")).gate.question).toBe("Smooth?");
  expect(answer(back, "Pass").state).toBe("done");
  expect(answer(back, "Waive")).toMatchObject({ state: "done", findings: [] });
  expect(answer(accept(FAILED, "Smooth?"), "Pass").state).toBe("done");

  const second = answer(accept(FAILED, "Sharp?"), "Pass");
  expect([second.state, second.gate.question]).toEqual(["review_requested", "Sharp?"]);
  expect(answer(second, "Pass").state).toBe("done");
});

test("neither a stop nor a withdrawn finding gets past a check", () => {
  const resumed = move(move(accept(STARTED, "Smooth?"), { type: "stop" }), { type: "resume" });
  expect(accept(resumed).gate.question).toBe("Smooth?");
  const withdrawn = move(FAILED, { type: "withdraw", finding: FAILED.findings[0] });
  expect([withdrawn.findings, accept(withdrawn).gate.question]).toEqual([[], "Smooth?"]);
});

test("a note lasts for one run, with its retry, and is no finding", () => {
  const noted = answer(
    move(STARTED, { type: "held", gate: blockedGate("A comma") }),
    "Try again",
    "Fixed it",
  );
  expect(noted).toMatchObject({ notes: ["Fixed it"], findings: [] });
  const retried = move(noted, { type: "failed", complaint: "No result." });
  expect(retried.notes).toEqual(["Fixed it"]);
  expect(move(retried, { type: "finished" }).notes).toEqual([]);
});

test("a baton of the first release opens whole, and its failed check comes back", () => {
  const stored = {
    ...{ version: 1, ticket: "001-list", owner: "design", state: "design_requested", gate: null, round: 2 },
    ...{ extraRounds: 1, paused: false, branch: "work", reviews: 1, overturns: 1, complaint: null },
    findings: [
      "Where? Decided: On disk",
      "This check failed on the device, and must pass: Smooth? (its log was to go to logs)\nIt jumps",
    ],
  };
  const baton = parseBaton(JSON.stringify(stored));
  expect(baton).toMatchObject(stored);
  const back = parseBaton(formatBaton(accept(baton)));
  expect(back.gate.question).toBe("Smooth?");
  expect(parseBaton(formatBaton(answer(back, "Pass")))).toMatchObject({ state: "done", checks: [] });
});
