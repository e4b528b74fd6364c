import type { Entry, Latest, Stretch } from "../../../../shared/sessions/conversation/contract.ts";
import {
  PAGE_CHARACTERS,
  PAGE_ENTRIES,
  PAGE_SCAN_BYTES,
} from "../../../../shared/sessions/conversation/limits.ts";
import { type Cursor, type Line, readLines } from "../../../platform/lines.ts";
import { NO_LATEST, type Transcript } from "../../transcripts.ts";
import { contentOfOverlong, readRecord } from "./entries.ts";
import { latestIn } from "./latest.ts";
import { rewindsIn } from "./rewinds.ts";

function entriesOf({ text, whole, start, end }: Line, ofSubagent: boolean): Entry[] {
  const { contents, at } = whole
    ? readRecord(text, ofSubagent)
    : { contents: contentOfOverlong(text, end - start), at: null };
  return contents.map((content) => ({ ...content, offset: start, at }));
}

/** False for an offset that was handed out before the file was rewritten. */
async function startsLine(path: string, offset: number): Promise<boolean> {
  for await (const { end } of readLines(path, { after: offset - 1 })) return end === offset;
  return false;
}

/** One page. Its cost follows what it holds, and not the length of the transcript. */
export async function readStretch(
  { path, ofSubagent }: Transcript,
  cursor: Cursor,
): Promise<Omit<Stretch, "transcript">> {
  const { after = 0 } = cursor;
  const nothing = { entries: [], start: after, end: after };
  if (after && !(await startsLine(path, after))) return { ...nothing, more: true };
  const entries: Entry[] = [];
  const lines: Line[] = [];
  let span: { start: number; end: number } | undefined;
  let characters = 0;
  let more = false;
  for await (const line of readLines(path, cursor)) {
    const { start, end } = span ?? line;
    span = { start: Math.min(start, line.start), end: Math.max(end, line.end) };
    const found = entriesOf(line, ofSubagent);
    lines.push(line);
    entries.push(...found);
    characters += JSON.stringify(found).length;
    more =
      entries.length >= PAGE_ENTRIES ||
      characters >= PAGE_CHARACTERS ||
      span.end - span.start >= PAGE_SCAN_BYTES;
    if (more) break;
  }
  lines.sort((a, b) => a.start - b.start);
  const rewinds = ofSubagent ? [] : await rewindsIn(path, lines, entries);
  return { ...nothing, ...span, entries: [...rewinds, ...entries].sort((a, b) => a.offset - b.offset), more };
}

/** Reads back as far as the last reply. */
export async function readLatest(path: string): Promise<Latest> {
  let latest = NO_LATEST;
  let scanned = 0;
  for await (const { text, start, end } of readLines(path)) {
    latest = latestIn(text, latest);
    scanned += end - start;
    if (latest.reply || scanned >= PAGE_SCAN_BYTES) break;
  }
  return latest;
}
