import { expect, onTestFinished, test, vi } from "vitest";
import { steadyNow, toSteady } from "../../server/platform/clock.ts";

test("a time that was read just before the wall clock was set is as recent as one read just after", () => {
  const realNow = Date.now;
  const wallClock = vi.spyOn(Date, "now");
  onTestFinished(() => wallClock.mockRestore());
  for (const aheadMs of [10_000, -3_600_000, 0]) {
    const readBefore = Date.now();
    wallClock.mockImplementation(() => realNow() + aheadMs);
    for (const time of [readBefore, Date.now()])
      expect(Math.abs(steadyNow() - toSteady(time))).toBeLessThan(2000);
  }
});
