import { expect, test } from "vitest";
import { poll } from "../../server/platform/poll.ts";

const standStill = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

test("a wait whose time ran out while the process stood still sees what happened meanwhile", async () => {
  let hasHappened = false;
  const probe = async () => {
    const seen = hasHappened;
    standStill(30);
    hasHappened = true;
    return seen;
  };
  expect(await poll(probe, 10, 1)).toBe(true);
  expect(await poll(async () => false, 10, 1)).toBeUndefined();
});
