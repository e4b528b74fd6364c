import { expect, test } from "vitest";
import { testSandbox } from "../support/deck.ts";
import { type Asked, Ledger, type Sent } from "./ledger.ts";
import { soak } from "./soak.ts";

// How long a card was stale, and memory, depend on the machine's load: `npm run soak` holds those to their targets.
test("a short soak loses, repeats and misdirects nothing, and leaves nothing open", async () => {
  const size = { seed: 1, prompts: 60, sessions: 6, devices: 3, restMs: 1000 };
  const { faults, trouble, answeredBy, warm, end } = await soak(await testSandbox(), size);
  expect(Object.values(faults).flat()).toEqual([]);
  expect(
    Math.min(trouble.kills, trouble.drops, trouble.stalls, answeredBy.hook, answeredBy.terminal),
  ).toBeGreaterThan(0);
  expect(end.processes).toBeLessThanOrEqual(warm.processes * 1.1);
  expect(end.descriptors).toBeLessThanOrEqual(warm.descriptors * 1.1);
});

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
    return Object.entries(ledger.faults()).flatMap(([kind, found]) => (found.length ? kind : []));
  };
  expect(faultsOf({})).toEqual([]);
  expect(faultsOf({ result: undefined, arrivals: [] }, [])).toEqual(["lost"]);
  expect(faultsOf({ arrivals: [allow, allow] })).toEqual(["answeredTwice"]);
  expect(faultsOf({ askedAt: 2 })).toContain("wrongPrompt");
  expect(faultsOf({ result: { decision: "deny", by: "terminal" } })).toEqual(["falseOutcome"]);
});
