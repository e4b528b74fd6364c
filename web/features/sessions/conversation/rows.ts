import type { Entry, EntryOf, FileDiff } from "../../../../shared/sessions/conversation/contract.ts";

export interface EditedFile {
  path: string;
  /** One for each edit, in their order. */
  diffs: FileDiff[];
}

export type Row = { isRewound: boolean } & (
  | { kind: "entry" }
  /** Tool calls with nothing said between them, and the thinking and pictures among them. */
  | { kind: "calls"; entries: Entry[] }
  /** `isPartial`: the turn began before the first entry that is loaded. */
  | { kind: "files"; files: EditedFile[]; isPartial: boolean }
);

interface Edges {
  hasEarlier: boolean;
  /** The last turn is still going on. */
  isWorking: boolean;
}

/** A question or a plan has no `act`. It is addressed to the person, so it stays in sight. */
function isFoldable(entry: Entry): boolean {
  if (entry.kind === "call") return Boolean(entry.act);
  return entry.kind === "thinking" || (entry.kind === "picture" && !entry.sent);
}

function editedFiles(diffs: FileDiff[]): EditedFile[] {
  const paths = [...new Set(diffs.map(({ path }) => path))];
  return paths.map((path) => ({ path, diffs: diffs.filter((diff) => diff.path === path) }));
}

/** What to draw, in order. Each row is keyed by its first entry, which stays the same as the row grows. */
export function rowsOf(entries: Entry[], { hasEarlier, isWorking }: Edges): Map<Entry, Row> {
  const rewinds = entries.filter((entry): entry is EntryOf<"rewind"> => entry.kind === "rewind");
  const isRewound = ({ offset }: Entry): boolean =>
    rewinds.some((rewind) => rewind.from <= offset && offset < rewind.offset);
  const rows = new Map<Entry, Row>();
  let foldable: Entry[] = [];
  let edits: EntryOf<"result">[] = [];
  let isPartial = hasEarlier;

  function endCalls(): void {
    const [first] = foldable;
    if (first && foldable.filter(({ kind }) => kind === "call").length > 1)
      rows.set(first, { kind: "calls", entries: foldable, isRewound: isRewound(first) });
    else for (const entry of foldable) rows.set(entry, { kind: "entry", isRewound: isRewound(entry) });
    foldable = [];
  }
  function endTurn(): void {
    const [first] = edits;
    const files = editedFiles(edits.flatMap(({ diff }) => diff ?? []));
    if (first) rows.set(first, { kind: "files", files, isPartial, isRewound: isRewound(first) });
    edits = [];
    isPartial = false;
  }

  for (const entry of entries) {
    if (entry.kind === "result") {
      if (entry.diff && !entry.failed) edits.push(entry);
    } else if (isFoldable(entry)) foldable.push(entry);
    else {
      endCalls();
      if (entry.kind === "prompt" || entry.kind === "rewind") endTurn();
      rows.set(entry, { kind: "entry", isRewound: isRewound(entry) });
    }
  }
  endCalls();
  if (!isWorking) endTurn();
  return rows;
}
