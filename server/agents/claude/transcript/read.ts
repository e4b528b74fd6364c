import type { Entry, Latest, Stretch } from "../../../../shared/sessions/conversation/contract.ts";
import { PAGE_SCAN_BYTES } from "../../../../shared/sessions/conversation/limits.ts";
import { type Cursor, type Line, readLines } from "../../../platform/lines.ts";
import { readPage } from "../../transcript-reading.ts";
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

export async function readStretch(
  { path, ofSubagent }: Transcript,
  cursor: Cursor,
): Promise<Omit<Stretch, "transcript">> {
  const { page, lines } = await readPage(
    (from) => readLines(path, from),
    (line) => entriesOf(line, ofSubagent),
    cursor,
  );
  const rewinds = ofSubagent ? [] : await rewindsIn(path, lines, page.entries);
  return { ...page, entries: [...rewinds, ...page.entries].sort((a, b) => a.offset - b.offset) };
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
