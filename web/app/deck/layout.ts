import type { Column, Layout, Split } from "../../../shared/sessions/workspaces/contract.ts";
import { MAX_COLUMNS, MAX_SPLITS_IN_COLUMN, MAX_TABS } from "../../../shared/sessions/workspaces/limits.ts";

/** Of two neighbours, neither is squeezed below this part of what they have together. */
const MIN_PART = 0.15;

export const EMPTY_LAYOUT: Layout = {
  tabs: [],
  columns: [{ share: 1, splits: [{ sessionId: null, share: 1 }] }],
  focus: 0,
  panel: { open: false, tab: "changes", share: 0.42 },
};

export type Edit = (draft: Layout) => void;
export type Direction = "right" | "down";

export function edited(layout: Layout, ...edits: Edit[]): Layout {
  const draft: Layout = JSON.parse(JSON.stringify(layout));
  for (const edit of edits) edit(draft);
  return draft;
}

export function splitsOf({ columns }: Layout): Split[] {
  return columns.flatMap(({ splits }) => splits);
}

export function splitShowing(layout: Layout, sessionId: string): number {
  return splitsOf(layout).findIndex((split) => split.sessionId === sessionId);
}

export function focusedSplit(layout: Layout): Split {
  return splitsOf(layout)[layout.focus] as Split;
}

function columnOf({ columns }: Layout, split: Split): Column {
  return columns.find(({ splits }) => splits.includes(split)) as Column;
}

function hiddenTabs(layout: Layout): string[] {
  return layout.tabs.filter((id) => splitShowing(layout, id) < 0);
}

/** Goes to the split that has the session, or else puts it in the focused one. */
export function show(layout: Layout, sessionId: string): void {
  const at = splitShowing(layout, sessionId);
  if (at < 0) focusedSplit(layout).sessionId = sessionId;
  else layout.focus = at;
  if (!layout.tabs.includes(sessionId)) layout.tabs.push(sessionId);
  if (layout.tabs.length > MAX_TABS) closeTab(layout, hiddenTabs(layout)[0] as string);
}

/** A split that showed it stays, and takes the nearest tab that no other split has. */
export function closeTab(layout: Layout, sessionId: string): void {
  const distance = (id: string): number => Math.abs(layout.tabs.indexOf(id) - layout.tabs.indexOf(sessionId));
  const split = splitsOf(layout)[splitShowing(layout, sessionId)];
  if (split) split.sessionId = hiddenTabs(layout).sort((a, b) => distance(a) - distance(b))[0] ?? null;
  layout.tabs = layout.tabs.filter((id) => id !== sessionId);
}

export function hasRoom(layout: Layout, direction: Direction): boolean {
  if (direction === "right") return layout.columns.length < MAX_COLUMNS;
  return columnOf(layout, focusedSplit(layout)).splits.length < MAX_SPLITS_IN_COLUMN;
}

function insertEvenly<Part extends { share: number }>(parts: Part[], after: Part, added: Part): void {
  parts.splice(parts.indexOf(after) + 1, 0, added);
  for (const part of parts) part.share = 1 / parts.length;
}

/** The new split has the focus, and the latest tab that is not in view. */
export function addSplit(layout: Layout, direction: Direction): void {
  if (!hasRoom(layout, direction)) return;
  const focused = focusedSplit(layout);
  const column = columnOf(layout, focused);
  const split = { sessionId: hiddenTabs(layout).at(-1) ?? null, share: 1 };
  if (direction === "down") insertEvenly(column.splits, focused, split);
  else insertEvenly(layout.columns, column, { splits: [split], share: 1 });
  layout.focus = splitsOf(layout).indexOf(split);
}

function removeAndStretch<Part extends { share: number }>(parts: Part[], removed: Part): void {
  parts.splice(parts.indexOf(removed), 1);
  const total = parts.reduce((sum, { share }) => sum + share, 0);
  for (const part of parts) part.share /= total;
}

/** Its session stays open, as a tab. The last split cannot be closed. */
export function closeSplit(layout: Layout, at: number): void {
  const splits = splitsOf(layout);
  const split = splits[at];
  if (!split || splits.length === 1) return;
  const column = columnOf(layout, split);
  if (column.splits.length > 1) removeAndStretch(column.splits, split);
  else removeAndStretch(layout.columns, column);
  if (layout.focus >= at) layout.focus = Math.max(0, layout.focus - 1);
}

/** Moves the edge after `parts[at]` by a part of the whole. */
export function moveEdge(parts: { share: number }[], at: number, by: number): void {
  const [first, second] = [parts[at], parts[at + 1]];
  if (!first || !second) return;
  const both = Math.min(1, first.share + second.share);
  first.share = Math.min(both * (1 - MIN_PART), Math.max(both * MIN_PART, first.share + by));
  second.share = both - first.share;
}

/** Makes the focused split larger or smaller: in height if it shares its column, or else in width. */
export function growSplit(layout: Layout, by: number): void {
  const split = focusedSplit(layout);
  const column = columnOf(layout, split);
  const parts: { share: number }[] = column.splits.length > 1 ? column.splits : layout.columns;
  const at = parts.indexOf(column.splits.length > 1 ? split : column);
  if (at < parts.length - 1) moveEdge(parts, at, by);
  else moveEdge(parts, at - 1, -by);
}

/** A split's place, in parts of the whole, and its position in the layout. */
export interface Box extends Record<"left" | "top" | "width" | "height" | "column" | "row", number> {}

export function boxesOf({ columns }: Layout): Box[] {
  const start = (parts: { share: number }[], at: number): number =>
    parts.slice(0, at).reduce((sum, { share }) => sum + share, 0);
  return columns.flatMap(({ splits, share: width }, column) =>
    splits.map(({ share: height }, row) => ({
      ...{ column, row, width, height },
      left: start(columns, column),
      top: start(splits, row),
    })),
  );
}
