import fc from "fast-check";
import { expect, test } from "vitest";
import { formatBaton, parseBaton } from "../../server/loop/bus.ts";
import { AppError } from "../../shared/errors.ts";
import { type Baton, FRESH_BATON, type Gate } from "../../shared/loop/baton.ts";
import { blockedGate, deviceGate } from "../../shared/loop/gates.ts";
import { type LoopEvent, move } from "../../shared/loop/moves.ts";
import { dueStage } from "../../shared/loop/stages.ts";

const SEEDED = { seed: 4, numRuns: 1000 };
const maxRounds = 2;
const steps = { input: "Flick", screen: "Library", log: "Frames", saveTo: "logs" };
const SMOOTH = { question: "Smooth?", steps, failed: false };
const CHECK = deviceGate(SMOOTH);
const DECISION: Gate = {
  kind: "decision",
  question: "Which?",
  options: [{ label: "A", cost: "", effect: "continue" }],
};
const GATED: Baton = { ...FRESH_BATON, ticket: "001-목록", round: 2, state: "review_requested", gate: CHECK };

const PERSONS: LoopEvent[] = [
  { type: "start", ticket: "001-list", branch: "work" },
  { type: "pause" },
  { type: "resume" },
  { type: "stop" },
];
const OTHERS: LoopEvent[] = [
  ...Array(10).fill({ type: "finished" }),
  { type: "failed", complaint: "No result." },
  { type: "asked", gate: DECISION },
  { type: "held", gate: blockedGate("A lock") },
  { type: "reviewed", accepted: true, overturned: false, maxRounds },
  { type: "reviewed", accepted: true, overturned: false, maxRounds, check: SMOOTH },
  ...Array(3).fill({ type: "reviewed", accepted: false, overturned: true, maxRounds }),
];
/** A number picks an option of whatever gate is open. */
const STEPS = fc.array(fc.constantFrom<LoopEvent | number>(...PERSONS, ...OTHERS, 0, 0, 1, 2), {
  maxLength: 120,
  size: "max",
});

test("the baton's invariants hold over any order of events", () => {
  const reached = new Set<string>();
  fc.assert(
    fc.property(STEPS, (steps) => {
      let before = FRESH_BATON;
      for (const step of steps) {
        const option = (typeof step === "number" && before.gate?.options[step]) || DECISION.options[0];
        const event =
          typeof step === "number" ? ({ type: "release", option, note: "Seen", maxRounds } as const) : step;
        const after = move(before, event);
        if (after === before) continue;
        reached.add(after.gate?.kind ?? after.state);
        expect(parseBaton(formatBaton(after))).toEqual(after);
        if (after.gate) expect([after.owner, dueStage(after)]).toEqual(["human", undefined]);
        if (before.gate && !after.gate) expect(["release", "stop"]).toContain(event.type);
        if (before.owner === "human" && after.owner !== "human") expect(OTHERS).not.toContain(event);
        if (after.state === "done" && before.state !== "done") expect(before.state).toBe("review_requested");
        if (after.state === "review_requested" && before.state !== after.state)
          expect(before.state).toBe("recount_requested");
        if (after.round > Math.max(before.round, maxRounds + after.extraRounds))
          expect(after.gate?.kind).toBe("round_limit");
        if (event.type !== "start") {
          expect([0, 1]).toContain(after.round - before.round);
          if (option.effect !== "waive")
            expect(after.findings.slice(0, before.findings.length)).toEqual(before.findings);
          if (after.checks.length < before.checks.length) expect(["pass", "waive"]).toContain(option.effect);
        }
        if (after.state === "done") expect(after.checks).toEqual([]);
        expect(after.overturns).toBeLessThanOrEqual(after.reviews);
        before = after;
      }
    }),
    { ...SEEDED, numRuns: 400 },
  );
  expect([...reached]).toEqual(
    expect.arrayContaining(["done", "decision", "device", "blocked", "round_limit"]),
  );
});

test("any text is a valid baton, or is refused with its line", () => {
  const text = formatBaton(GATED);
  const at = fc.nat(text.length);
  const spliced = fc
    .tuple(at, fc.nat(12), fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(...'{}[]",:/*\\\0 ', "")))
    .map(([start, length, added]) => text.slice(0, start) + added + text.slice(start + length));
  const keys = fc.constantFrom(...Object.keys(GATED), ...Object.keys(CHECK), "answer", "__proto__");
  const retyped = fc
    .tuple(keys, fc.jsonValue(), fc.boolean())
    .map(([key, value, inGate]) =>
      JSON.stringify(inGate ? { ...GATED, gate: { ...CHECK, [key]: value } } : { ...GATED, [key]: value }),
    );
  const seen = new Set<string>();
  fc.assert(
    fc.property(
      fc.oneof(
        spliced,
        retyped,
        fc.json(),
        at.map((end) => text.slice(0, end)),
      ),
      (input) => {
        let baton: Baton;
        try {
          baton = parseBaton(input);
        } catch (error) {
          seen.add("refused");
          expect(error).toBeInstanceOf(AppError);
          expect(error.message).toMatch(/^_bus\/state\.json, line \d+: /);
          return;
        }
        seen.add("taken");
        if (baton.gate) expect(baton.owner).toBe("human");
        expect(baton.ticket ?? "").not.toMatch(/^\.|\//);
        expect(parseBaton(formatBaton(baton))).toEqual(baton);
      },
    ),
    { ...SEEDED, numRuns: 5000 },
  );
  expect(seen.size).toBe(2);
});

test("a baton as a person saves it reads the same", () => {
  const typed = formatBaton(GATED).replace('"human"', '" Human " /* me */').replace(/\n}/, ",\n}");
  expect(parseBaton(typed.replaceAll("\n", "\r\n"))).toEqual(GATED);
});

test.each([
  [{ owner: "design" }, '"owner": expected "human" while there is a gate'],
  [{ owner: "impl", gate: null }, '"owner": expected "design" in state "review_requested"'],
  [{ round: -1 }, '"round"'],
  [{ version: 2 }, "needs a newer pocketdeck"],
  [{ ticket: "../up" }, '"ticket"'],
  [{ onwer: "human" }, '"onwer": no such key'],
  [{ gate: { ...CHECK, answer: "Maybe" } }, '"gate.answer": expected one of Fail, Pass'],
])("%j is refused by its field", (change, message) => {
  expect(() => parseBaton(JSON.stringify({ ...GATED, ...change }))).toThrow(message);
});

test("nesting without end is refused", () => {
  expect(() => parseBaton("[".repeat(1_000_000))).toThrow("nested too deeply");
});
