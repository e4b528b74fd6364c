import fc from "fast-check";
import { expect, test } from "vitest";
import { withLine, withoutLine } from "../../../server/host/shell/marked-line.ts";

const fileText = fc.string({ unit: fc.constantFrom("a", " ", "#", "\n", "\r", "\r\n", "\xff") });

test("taking the line out gives back every byte, also after a second install", () => {
  const property = fc.property(fileText, (text) => {
    expect(withoutLine(withLine(withLine(text, "old", 2), "new"))).toEqual({ text, made: 2 });
  });
  fc.assert(property, { seed: 1 });
});

test("what was written after the line stays on a line of its own", () => {
  expect(withoutLine(`${withLine("a", "ours")}b\n`).text).toBe("a\nb\n");
  expect(withoutLine(`${withLine("a\n", "ours")}b\n`).text).toBe("a\nb\n");
});
