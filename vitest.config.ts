import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const LONGEST_FILES = /\/(install\/install|every-screen|soak|journey|main-job|demo)\.test\.ts$/;

/** Vitest guesses from a file's size, and would leave these short but slow ones to run alone at the end. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONGEST_FILES.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    // Most tests run the real CLI, tmux or Chromium. They wait for conditions, so this only bounds a hang.
    testTimeout: 300_000,
    hookTimeout: 120_000,
    // One for each of two cores. More would keep the product from its own deadlines.
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
    expect: { poll: { timeout: 30_000 } },
  },
});
