import { expect, test } from "vitest";
import { supportFor } from "../../server/tmux/version.ts";

test.each([
  ["2.9a", "too-old"],
  ["3.2a", "too-old"],
  ["3.3", "tested"],
  ["3.3a", "tested"],
  ["3.7c", "tested"],
  ["3.7d", "newer"],
  ["3.10", "newer"],
])("tmux %s is %s", (version, support) => {
  expect(supportFor(version)).toBe(support);
});
