import { expect, test } from "vitest";
import { verdictOf } from "../../shared/host/verdict.ts";

test.each([
  [["ok", "note"], "ok", "Nothing has failed."],
  [["ok", "warning"], "warning", "One check needs a look."],
  [["warning", "failed"], "failed", "One check has failed."],
])("the verdict on %j is that of its worst check", (statuses, status, text) => {
  expect(verdictOf(statuses.map((one) => ({ status: one })))).toEqual({ status, text });
});
