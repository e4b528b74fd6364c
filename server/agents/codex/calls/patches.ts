import type { Hunk } from "../../../../shared/platform/contract.ts";
import { hunksBetween } from "../../../../shared/platform/hunks.ts";

/** Codex gives the whole text of a file that it adds or deletes, and bare unified hunks for any other. */
export function hunksOf(kind: string, text: string): Hunk[] {
  if (kind === "add") return hunksBetween("", text);
  if (kind === "delete") return hunksBetween(text, "");
  const hunks: Hunk[] = [];
  for (const line of text.split("\n")) {
    const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    if (oldStart) hunks.push({ oldStart: Number(oldStart), newStart: Number(newStart), lines: [] });
    else if (/^[ +\\-]/.test(line)) hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}
