import { expect, test } from "vitest";
import { RATE_LIMIT_REST_MS } from "../../shared/loop/limits.ts";
import { measureUsage, type Spending } from "../../shared/loop/quota.ts";
import { REPORT, returns, tries } from "../support/loop.ts";
import { startLoopDeck } from "./setup.ts";

const HOUR = 3_600_000;
const SETTINGS = { windowHours: 5, restAtPercent: 70, limitUsd: null };

function run(hour: number, costUsd: number, more: Partial<Spending> = {}): Spending {
  return { startedAt: hour * HOUR, endedAt: hour * HOUR, costUsd, outcome: "ok", resetsAt: null, ...more };
}
const limited = (hour: number, resetsAt: number | null = null) =>
  run(hour, 0, { outcome: "rate_limited", resetsAt });

test("the first limit marks 100%, and later windows rest at 70% until they end", () => {
  const first = [run(0, 6), run(1, 4), limited(2)];
  expect(measureUsage(first.slice(0, 2), SETTINGS, 2 * HOUR)).toMatchObject({
    limitUsd: null,
    restUntil: null,
  });
  expect(measureUsage(first, SETTINGS, 2 * HOUR)).toMatchObject({
    limitUsd: 10,
    restAtUsd: 7,
    restUntil: 5 * HOUR,
  });
  const restAfter = (costUsd: number, hour: number, settings = SETTINGS) =>
    measureUsage([...first, run(6, costUsd)], settings, hour * HOUR).restUntil;
  expect([restAfter(6.99, 7), restAfter(7, 7), restAfter(7, 11)]).toEqual([null, 11 * HOUR, null]);
  expect(restAfter(5, 7, { ...SETTINGS, restAtPercent: 50 })).toBe(11 * HOUR);
  expect(measureUsage([...first, run(6, 1), limited(7)], SETTINGS, 7 * HOUR).limitUsd).toBe(10);
});

test("a limit's own end is used, unless it is past, and one that is hit at once marks nothing", () => {
  const restUntil = (runs: Spending[]) => measureUsage(runs, SETTINGS, HOUR).restUntil;
  expect(restUntil([run(0, 5), limited(1, 2 * HOUR)])).toBe(2 * HOUR);
  expect(restUntil([run(0, 5), limited(1, 48 * HOUR)])).toBe(48 * HOUR);
  expect(restUntil([limited(1, HOUR - 1)])).toBe(HOUR + RATE_LIMIT_REST_MS);
  expect(measureUsage([limited(1)], SETTINGS, HOUR).limitUsd).toBeNull();
});

test("a 429 is a rest: no failure, no round and no push, and the loop resumes by itself", async () => {
  const { loop, pushed } = await startLoopDeck();
  loop.script("implementation", 1, tries({ status: 429 }, returns(REPORT)));
  await loop.start();
  const { baton } = await loop.when(({ activity }) => activity?.kind === "resting");
  expect(baton).toMatchObject({ owner: "impl", round: 1, gate: null, complaint: null });
  const { runs, usage } = JSON.parse((await loop.cli("usage", "--json")).stdout);
  expect(usage.limitUsd).toBe(runs[0].costUsd);
  expect((await loop.cli("usage")).stdout).toMatch(/impl +claude-opus-4-8 .* Rate limited\n.*Resting until/s);
  expect(pushed()).toEqual([]);

  // With windows of 3 s, it rests and resumes several times.
  loop.configure({ quota: { windowHours: 3 / 3600 } });
  loop.edit((same) => same);
  await loop.done();
  expect(await loop.outcomes()).toEqual([
    "design ok",
    "impl rate_limited",
    "impl ok",
    "recount ok",
    "review ok",
  ]);
  const later = (await loop.history()).runs.slice(2);
  expect(later[1].startedAt).toBeGreaterThanOrEqual(later[0].startedAt + 3000);
});

test("a subscription's limit names its end, and the loop rests until then", async () => {
  const { loop } = await startLoopDeck();
  const seconds = Math.round(Date.now() / 1000) + 7200;
  const headers = {
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
    "anthropic-ratelimit-unified-reset": String(seconds),
  };
  loop.script("design", 1, { status: 429, headers });
  await loop.start();
  const { activity } = await loop.when((now) => now.activity?.kind === "resting");
  expect(activity).toMatchObject({ until: seconds * 1000 });
});
