import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { AppError } from "../../shared/errors.ts";
import { ApiError } from "../../web/client/http.ts";
import { runJob } from "../../web/client/jobs.ts";

// These need a browser's storage.
vi.mock("../../web/client/device.ts", () => ({}));
vi.mock("../../web/client/kept.ts", () => ({}));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Runs a job whose calls go as listed: "running", "done" or an error's code. The last is repeated. */
async function run(...replies) {
  const jobs: string[] = [];
  const ended = runJob(async (job) => {
    const reply = replies[jobs.push(job) - 1] ?? replies.at(-1);
    if (reply === "running") return { running: true };
    if (reply === "done") return { running: false, result: "done" };
    throw new ApiError(new AppError(reply).toBody());
  }).catch(({ message }) => message);
  await vi.runAllTimersAsync();
  return { said: await ended, jobs };
}

test("a job for a machine that is away is refused at once, and not sent later", async () => {
  const { said, jobs } = await run("machine_down", "done");
  expect([said, jobs.length]).toEqual([expect.stringContaining("nothing was sent"), 1]);
});

test("a job's result is fetched under the same id once its machine is back", async () => {
  const { said, jobs } = await run("machine_dropped", "machine_down", "machine_late", "done");
  expect([said, new Set(jobs).size]).toEqual(["done", 1]);
});

test.each(["running", "machine_dropped"])(
  "after %s, a machine that stays away is not said to have done nothing",
  async (first) => {
    expect((await run(first, "machine_down")).said).toContain("may have taken effect");
  },
);
