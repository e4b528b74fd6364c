import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testSandbox } from "../support/deck.ts";
import { type Asked, Ledger, type Said, type Sent } from "./ledger.ts";
import { soak } from "./soak.ts";

// How long a card was stale, and memory, depend on the machine's load: `npm run soak` holds those to their targets.
test("a short soak loses, repeats and misdirects nothing, and leaves nothing open", async () => {
  const size = { seed: 1, items: 80, sessions: 6, devices: 3, restMs: 1000 };
  const { faults, trouble, answeredBy, warm, end, keepEvidence, ...counts } = await soak(
    await testSandbox(),
    size,
  );
  const stories = Object.values(faults).flat();
  const evidence = stories.length ? readFileSync(join(keepEvidence(), "stories.txt"), "utf8") : "";
  expect(stories, evidence).toEqual([]);
  expect(Object.keys(trouble)).toHaveLength(11);
  const { replies, fromRealCli, guardedCalls, uncheckedWhileDown } = counts;
  expect(
    Math.min(answeredBy.hook, answeredBy.terminal, replies, fromRealCli, guardedCalls - uncheckedWhileDown),
  ).toBeGreaterThan(0);
  expect(end.processes).toBeLessThanOrEqual(warm.processes * 1.1);
  expect(end.descriptors).toBeLessThanOrEqual(warm.descriptors * 1.1);
});

const kindsIn = (ledger: Ledger) =>
  Object.entries(ledger.faults()).flatMap(([kind, found]) => (found.length ? kind : []));

test("the ledger sees each kind of fault", () => {
  const allow = { decision: "allow", by: "hook" } as const;
  const item = { sessionId: "s", title: "Bash: ls", createdAt: 1, outcome: { delivery: "taken" } };
  const tap = { device: "d", item, decision: "allow", reply: { status: 200, item } } as Sent;
  const faultsOf = (changes: Partial<Asked>, sent = [tap]) => {
    const ledger = new Ledger();
    ledger.asked.push({
      name: "p",
      sessionId: "s",
      command: "ls",
      plan: "device",
      askedAt: 0,
      result: allow,
      arrivals: [allow],
      ...changes,
    });
    ledger.sent.push(...sent);
    return kindsIn(ledger);
  };
  expect(faultsOf({})).toEqual([]);
  expect(faultsOf({ result: undefined, arrivals: [] }, [])).toEqual(["lost"]);
  expect(faultsOf({ arrivals: [allow, allow] })).toEqual(["doubled"]);
  expect(faultsOf({ askedAt: 2 })).toContain("misdirected");
  expect(faultsOf({ result: { decision: "deny", by: "terminal" } })).toEqual(["falseOutcome"]);
});

test("the ledger sees each fault of a reply, and a call let past a deny", () => {
  const faultsOf = (changes: Partial<Said>) => {
    const ledger = new Ledger();
    const said = ledger.expectReply({ text: "Go on?", sessionId: "s", cue: "Yes" });
    Object.assign(
      said,
      { items: new Map([["a", "s"]]), taken: ["Yes"], heard: ["Yes"], end: "answered" },
      changes,
    );
    return kindsIn(ledger);
  };
  expect(faultsOf({})).toEqual([]);
  expect(faultsOf({ end: "nobody" })).toEqual(["lost"]);
  expect(faultsOf({ heard: ["Yes", "Yes"] })).toEqual(["doubled"]);
  expect(faultsOf({ items: new Map([["a", "other"]]) })).toEqual(["misdirected"]);
  expect(faultsOf({ heard: [] })).toEqual(["falseOutcome"]);

  const ledger = new Ledger();
  ledger.guarded.push({ name: "p", from: 5000, to: 5100, stopped: false });
  expect(kindsIn(ledger)).toEqual(["letPastDeny"]);
  ledger.outages.push({ from: 4000, to: 6000 });
  expect(kindsIn(ledger)).toEqual([]);
});
