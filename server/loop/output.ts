// A role writes straight to a file, so that its run does not depend on the server staying up.

import { closeSync, mkdirSync, openSync, readdirSync, readSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { OutputEntry } from "../../shared/loop/contract.ts";
import { MAX_ENTRY_CHARACTERS, OUTPUT_LIFETIME_MS, OUTPUT_PAGE_BYTES } from "../../shared/loop/limits.ts";
import type { Headless } from "../agents/headless.ts";

const folderIn = (home: string): string => join(home, "logs", "loop");

export function outputPath(home: string, runId: string): string {
  return join(folderIn(home), `${runId}.jsonl`);
}

export function prepareOutputFolder(home: string): void {
  mkdirSync(folderIn(home), { recursive: true });
  for (const path of readdirSync(folderIn(home)).map((name) => join(folderIn(home), name))) {
    if (Date.now() - statSync(path).mtimeMs > OUTPUT_LIFETIME_MS) rmSync(path);
  }
}

/** A negative `from` counts from the end. */
function readPage(path: string, from: number): Buffer {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const start = from < 0 ? Math.max(0, size + from) : from;
  if (start >= size) return Buffer.alloc(0);
  const page = Buffer.alloc(Math.min(size - start, OUTPUT_PAGE_BYTES));
  const file = openSync(path, "r");
  try {
    return page.subarray(0, readSync(file, page, 0, page.length, start));
  } finally {
    closeSync(file);
  }
}

export function lastLines(path: string): string[] {
  return readPage(path, -OUTPUT_PAGE_BYTES).toString().split("\n");
}

/** The whole lines from an offset on. */
export function readEntries(
  { entriesOf }: Headless,
  path: string,
  from: number,
): { entries: OutputEntry[]; next: number } {
  const page = readPage(path, from);
  const end = page.lastIndexOf("\n") + 1;
  const entries = page.toString("utf8", 0, end).split("\n").flatMap(entriesOf);
  return {
    entries: entries.map(({ kind, text }) => ({ kind, text: text.slice(0, MAX_ENTRY_CHARACTERS) })),
    next: from + (end || (page.length === OUTPUT_PAGE_BYTES ? page.length : 0)),
  };
}
