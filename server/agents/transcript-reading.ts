// Reads a transcript that has one record on each line, at a cost that does not grow with its length.
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import type { Entry, Stretch } from "../../shared/sessions/conversation/contract.ts";
import { PAGE_CHARACTERS, PAGE_ENTRIES, PAGE_SCAN_BYTES } from "../../shared/sessions/conversation/limits.ts";
import type { Cursor, Line } from "../platform/lines.ts";

// The first prompt is near the start, and what has changed since is near the end.
const EDGE_BYTES = 256 * 1024;
// Pasted screenshots are stored with their prompt, so the start is read on until it holds a whole prompt.
const MAX_HEAD_BYTES = 64 * EDGE_BYTES;

type Lines = (cursor: Cursor) => AsyncIterable<Line>;

/** False for an offset that was handed out before the file was rewritten. */
async function startsLine(linesFrom: Lines, offset: number): Promise<boolean> {
  for await (const { end } of linesFrom({ after: offset - 1 })) return end === offset;
  return false;
}

/** One page, and the lines that it came from, both oldest first. */
export async function readPage(
  linesFrom: Lines,
  entriesOf: (line: Line) => Entry[],
  cursor: Cursor,
): Promise<{ page: Omit<Stretch, "transcript">; lines: Line[] }> {
  const { after = 0 } = cursor;
  const nothing = { entries: [], start: after, end: after };
  if (after && !(await startsLine(linesFrom, after))) return { page: { ...nothing, more: true }, lines: [] };
  const entries: Entry[] = [];
  const lines: Line[] = [];
  let span: { start: number; end: number } | undefined;
  let characters = 0;
  let more = false;
  for await (const line of linesFrom(cursor)) {
    const { start, end } = span ?? line;
    span = { start: Math.min(start, line.start), end: Math.max(end, line.end) };
    const found = entriesOf(line);
    lines.push(line);
    entries.push(...found);
    characters += JSON.stringify(found).length;
    more =
      entries.length >= PAGE_ENTRIES ||
      characters >= PAGE_CHARACTERS ||
      span.end - span.start >= PAGE_SCAN_BYTES;
    if (more) break;
  }
  return {
    page: { ...nothing, ...span, entries: entries.sort((a, b) => a.offset - b.offset), more },
    lines: lines.sort((a, b) => a.start - b.start),
  };
}

/** The records at a file's two ends. A short file is all `head`. Undefined if it cannot be read. */
export function readEdges<Found>(
  path: string,
  recordsIn: (text: string) => Found[],
  endsHead: (record: Found) => unknown,
): { head: Found[]; tail: Found[] } | undefined {
  let file: number | undefined;
  try {
    const opened = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    file = opened;
    const { size } = fstatSync(file);
    const piece = (start: number, end: number): Found[] => {
      const bytes = Buffer.allocUnsafe(end - start);
      return recordsIn(bytes.toString("utf8", 0, readSync(opened, bytes, 0, bytes.length, start)));
    };
    for (let length = EDGE_BYTES; length + EDGE_BYTES < size; length *= 4) {
      const head = piece(0, length);
      if (head.some(endsHead) || length >= MAX_HEAD_BYTES)
        return { head, tail: piece(size - EDGE_BYTES, size) };
    }
    return { head: piece(0, size), tail: [] };
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
