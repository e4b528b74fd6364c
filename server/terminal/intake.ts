import { PAGE_SCAN_BYTES } from "../../shared/sessions/conversation/limits.ts";
import { type Intake, readIntake } from "../agents/claude/prompt-records.ts";
import { readLines } from "../sessions/conversation/lines.ts";

/** What a transcript says became of a prompt that was submitted at `since`, if it says anything yet. */
export async function findIntake(
  path: string | null,
  sent: string,
  since: number,
): Promise<Intake | undefined> {
  let scanned = 0;
  let earliest: Intake | undefined;
  for await (const { text, start, end } of path ? readLines(path) : []) {
    const record = readIntake(text, sent);
    scanned += end - start;
    if ((record && record.at < since) || scanned > PAGE_SCAN_BYTES) break;
    // A refusal does not name its prompt, so a later one may be of another.
    earliest = record?.intake ?? earliest;
  }
  return earliest;
}
