import fc from "fast-check";
import { expect, test } from "vitest";
import { Layout } from "../../../shared/sessions/workspaces/contract.ts";
import { MAX_TABS } from "../../../shared/sessions/workspaces/limits.ts";
import * as layouts from "../../../web/app/deck/layout.ts";

const { EMPTY_LAYOUT, edited, splitsOf, boxesOf, show, closeTab, addSplit, closeSplit, growSplit } = layouts;

const sessionId = fc.nat(MAX_TABS + 8).map(String);
const edit = fc.oneof(
  { weight: 4, arbitrary: sessionId.map((id) => (draft) => show(draft, id)) },
  { weight: 2, arbitrary: fc.constantFrom("right", "down").map((way) => (draft) => addSplit(draft, way)) },
  sessionId.map((id) => (draft) => closeTab(draft, id)),
  fc.nat(12).map((at) => (draft) => closeSplit(draft, at)),
  fc.double({ min: -2, max: 2, noNaN: true }).map((by) => (draft) => growSplit(draft, by)),
);
const anyLayout = fc
  .array(edit, { maxLength: 80, size: "max" })
  .map((edits) => edited(EMPTY_LAYOUT, ...edits));
const SEEDED = { seed: 6, numRuns: 300 };
const shown = (layout: Layout) => splitsOf(layout).map((split) => split.sessionId);

test("any run of edits leaves a layout that the server takes, whose splits fill the window", () => {
  const property = fc.property(anyLayout, (layout) => {
    expect(Layout.parse(layout)).toEqual(layout);
    expect(boxesOf(layout).reduce((area, box) => area + box.width * box.height, 0)).toBeCloseTo(1);
    const sessions = shown(layout).filter(Boolean);
    expect(new Set(sessions).size).toBe(sessions.length);
    expect(layout.tabs).toEqual(expect.arrayContaining(sessions));
  });
  fc.assert(property, SEEDED);
});

test("closing a split keeps every tab, and closing a tab keeps every split", () => {
  const property = fc.property(anyLayout, fc.nat(3), (layout, at) => {
    expect(edited(layout, (draft) => closeSplit(draft, at)).tabs).toEqual(layout.tabs);
    expect(boxesOf(edited(layout, (draft) => closeTab(draft, layout.tabs[at])))).toEqual(boxesOf(layout));
  });
  fc.assert(property, SEEDED);
});

test("one tab past the limit closes the oldest that is not in a split", () => {
  const ids = Array.from({ length: MAX_TABS + 1 }, (_, at) => `s${at}`);
  const layout = edited(
    EMPTY_LAYOUT,
    (draft) => show(draft, "s0"),
    (draft) => addSplit(draft, "right"),
    ...ids.slice(1).map((id) => (draft) => show(draft, id)),
  );
  expect(layout.tabs).toEqual(ids.filter((id) => id !== "s1"));
  expect(shown(layout)).toEqual(["s0", ids.at(-1)]);
});
