import type { Hunk } from "../platform/contract.ts";

/** What git's patch for one file says. */
export interface Patch {
  hunks: Hunk[];
  binary: boolean;
  /** In octal, such as `100755`. Absent on a side where the file does not exist. */
  oldMode?: string;
  newMode?: string;
}

const HUNK_HEAD = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const OLD_MODE = /^(?:old mode|deleted file mode|index \w+\.\.\w+) (\d{6})$/;
const NEW_MODE = /^(?:new mode|new file mode|index \w+\.\.\w+) (\d{6})$/;
const LINE_SIGNS = new Set(["+", "-", " ", "\\"]);

/**
 * Takes any beginning of a patch, and leaves out a last line that is not whole. Names are never
 * read from it. A file that became a symlink comes as two patches, which are joined.
 */
export function parsePatch(text: string): Patch {
  const patch: Patch = { hunks: [], binary: false };
  let hunk: Hunk | undefined;
  for (const line of text.split("\n").slice(0, -1)) {
    if (hunk && LINE_SIGNS.has(line.charAt(0))) {
      hunk.lines.push(line);
      continue;
    }
    const head = HUNK_HEAD.exec(line);
    hunk = head ? { oldStart: Number(head[1]), newStart: Number(head[2]), lines: [] } : undefined;
    if (hunk) patch.hunks.push(hunk);
    patch.binary ||= line.startsWith("Binary files ");
    patch.oldMode ??= OLD_MODE.exec(line)?.[1];
    patch.newMode ??= NEW_MODE.exec(line)?.[1];
  }
  return patch;
}
