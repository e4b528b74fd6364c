import { expect, test } from "vitest";
import { RATE_LIMIT_REST_MS } from "../../shared/loop/limits.ts";
import { measureUsage, type Spending } from "../../shared/loop/quota.ts";
import { returns, tries } from "../support/loop.ts";
import { startLoopDeck } from "./setup.ts";

const HOUR = 3_600_000;
const SETTINGS = { windowHours: 5, restAtPercent: 70, limitUsd: null };

function run(hour: number, costUsd: number, more: Partial<Spending> = {}): Spending {
  return { startedAt: hour * HOUR, endedAt: hour * HOUR, costUsd, outcome: "ok", resetsAt: null, ...more };
}
const limited = (hour: number, resetsAt: number | null = null) =>
  run(hour, 0, { outcome: "rate_limited", resetsAt });

test("a spent window marks 100%, and later windows rest at 70% until they end", () => {
  const first = [run(0, 6), run(1, 4), limited(2, 5 * HOUR)];
  expect(measureUsage(first.slice(0, 2), SETTINGS, 2 * HOUR)).toMatchObject({
    limitUsd: null,
    restUntil: null,
  });
  expect(measureUsage(first, SETTINGS, 2 * HOUR)).toMatchObject({
    limitUsd: 10,
    restAtUsd: 7,
    rest: { cause: "spent", until: 5 * HOUR },
  });
  const restAfter = (costUsd: number, hour: number, settings = SETTINGS) =>
    measureUsage([...first, run(6, costUsd)], settings, hour * HOUR).restUntil;
  expect([restAfter(6.99, 7), restAfter(7, 7), restAfter(7, 11)]).toEqual([null, 11 * HOUR, null]);
  expect(restAfter(5, 7, { ...SETTINGS, restAtPercent: 50 })).toBe(11 * HOUR);
  expect(measureUsage([...first, run(6, 1), limited(7, 9 * HOUR)], SETTINGS, 7 * HOUR).limitUsd).toBe(10);
});

test("a passing limit marks nothing, and its rest doubles while it lasts", () => {
  const runs = [run(0, 0.1)];
  const minutes = [];
  for (let at = HOUR; minutes.length < 7; ) {
    runs.push(run(0, 0, { startedAt: at, endedAt: at, outcome: "rate_limited" }));
    const { limitUsd, rest } = measureUsage(runs, SETTINGS, at);
    expect([limitUsd, rest.cause, rest.since]).toEqual([null, "passing", HOUR]);
    minutes.push((rest.until - at) / 60_000);
    at = rest.until;
  }
  expect(minutes).toEqual([2, 4, 8, 16, 32, 60, 60]);
});

test("a limit's own end is used unless it is past, and only a window's own limit marks its size", () => {
  const after = (resetsAt: number) => measureUsage([run(0, 5), limited(1, resetsAt)], SETTINGS, HOUR);
  expect(after(2 * HOUR)).toMatchObject({ restUntil: 2 * HOUR, limitUsd: 5 });
  expect(after(48 * HOUR)).toMatchObject({ restUntil: 48 * HOUR, limitUsd: null });
  expect(after(HOUR + 30_000)).toMatchObject({ restUntil: HOUR + 30_000, limitUsd: null });
  expect(after(HOUR - 1)).toMatchObject({ restUntil: HOUR + RATE_LIMIT_REST_MS, limitUsd: null });
});

test("a run that succeeds past the limit unlearns it, unless the config states it", () => {
  for (const later of [run(1.5, 0.05), run(6, 0.2)]) {
    const runs = [run(0, 0.1), limited(1, 3 * HOUR), later];
    expect(measureUsage(runs, SETTINGS, later.endedAt)).toMatchObject({ limitUsd: null, rest: null });
    expect(measureUsage(runs, { ...SETTINGS, limitUsd: 0.1 }, later.endedAt).rest.cause).toBe("share");
  }
});

test("a passing 429 is a short rest: no failure, no round and no push, and the loop resumes by itself", async () => {
  const { loop, pushed } = await startLoopDeck();
  loop.script("implementation", 1, tries({ status: 429 }, returns({ blocked: "Enough." })));
  await loop.start();
  const { baton } = await loop.when(({ activity }) => activity?.kind === "resting");
  expect(baton).toMatchObject({ owner: "impl", round: 1, gate: null, complaint: null });
  const { runs, usage } = JSON.parse((await loop.cli("usage", "--json")).stdout);
  expect(usage).toMatchObject({ limitUsd: null, restUntil: runs[1].endedAt + RATE_LIMIT_REST_MS });
  expect((await loop.cli("usage")).stdout).toMatch(
    /impl +claude +claude-opus-4-8 .* Rate limited\n.*Resting until/s,
  );
  expect(pushed()).toEqual([]);

  // No rest is longer than a window.
  loop.configure({ quota: { windowHours: 3 / 3600 } });
  loop.edit((same) => same);
  await loop.gate("Enough.");
  expect(await loop.outcomes()).toEqual(["design ok", "impl rate_limited", "impl ok"]);
  expect((await loop.history()).runs[2].startedAt).toBeGreaterThanOrEqual(runs[1].endedAt + 3000);
});

test("a subscription's limit names its end, and the loop rests until then and says so", async () => {
  const { loop, pushed } = await startLoopDeck();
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
  await expect.poll(pushed).toEqual([expect.stringContaining("quota is spent")]);
});
