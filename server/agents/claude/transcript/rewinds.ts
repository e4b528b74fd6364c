// A rewind removes nothing from a transcript. The next prompt names an older record as its parent.
import type { Entry } from "../../../../shared/sessions/conversation/contract.ts";
import { PAGE_SCAN_BYTES } from "../../../../shared/sessions/conversation/limits.ts";
import { type Line, readLines } from "../../../platform/lines.ts";
import { readRecord } from "./entries.ts";

/** Claude Code writes it first. */
const PARENT = /^\{"parentUuid":(?:null|"([\w-]+)")/;
const BY_USER = /"role":\s*"user"/;

function isPrompt({ text, whole }: Line): boolean {
  return (
    whole && BY_USER.test(text) && readRecord(text, false).contents.some(({ kind }) => kind === "prompt")
  );
}

/** Backwards, through the page and then the file before it. */
async function* linesBefore(path: string, page: Line[], at: number): AsyncGenerator<Line> {
  yield* page.slice(0, at).reverse();
  yield* readLines(path, { before: page[0]?.start });
}

/** The start of the first prompt that lies between a prompt and its parent. */
async function skippedFrom(prompt: Line, earlier: AsyncGenerator<Line>): Promise<number | undefined> {
  const [hasParentField, parent] = PARENT.exec(prompt.text) ?? [];
  if (!hasParentField) return undefined;
  let from: number | undefined;
  for await (const line of earlier) {
    if (prompt.start - line.end > PAGE_SCAN_BYTES) return undefined;
    if (!PARENT.test(line.text)) continue;
    if (parent && line.text.includes(`"uuid":"${parent}"`)) return from;
    if (!isPrompt(line)) continue;
    // With no parent, all before it was taken back, and need not be read.
    if (!parent) return 0;
    from = line.start;
  }
  return undefined;
}

/** An entry for each prompt that followed a rewind. `page` is oldest first, and `entries` are its own. */
export async function rewindsIn(path: string, page: Line[], entries: Entry[]): Promise<Entry[]> {
  const rewinds: Entry[] = [];
  const prompts = new Set(entries.flatMap(({ kind, offset }) => (kind === "prompt" ? offset : [])));
  for (const [at, line] of page.entries()) {
    if (!prompts.has(line.start) || !BY_USER.test(line.text)) continue;
    const from = await skippedFrom(line, linesBefore(path, page, at));
    if (from !== undefined) rewinds.push({ kind: "rewind", from, offset: line.start, at: null });
  }
  return rewinds;
}
