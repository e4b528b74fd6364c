import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { run } from "../../server/platform/run.ts";

test("a program that ends while this process stands still is not late, and its output is whole", async () => {
  // From here, timers come before the program's output is read.
  await nextTurn();
  const result = run("echo", ["panes"], { timeoutMs: 1000 });
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
  expect(await result).toBe("panes\n");
});

test("a program that does not end is killed", async () => {
  await expect(run("sleep", ["60"], { timeoutMs: 20 })).rejects.toMatchObject({ killed: true });
});
