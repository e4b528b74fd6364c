import { structuredPatch } from "diff";
import type { Hunk } from "./contract.ts";

// A minimal diff of two unlike texts takes quadratic time. Past this, all is shown as replaced.
const DIFF_TIMEOUT_MS = 100;

export function hunksBetween(before: string, after: string): Hunk[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: DIFF_TIMEOUT_MS });
  if (patch) return patch.hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines }));
  const marked = (mark: string, text: string): string[] =>
    text
      ? text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => mark + line)
      : [];
  return [{ oldStart: 1, newStart: 1, lines: [...marked("-", before), ...marked("+", after)] }];
}
