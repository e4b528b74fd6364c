import { deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FrameReader } from "../../shared/terminal/frame-reader.ts";
import { PLAIN, RecentOutput } from "../../shared/terminal/frames.ts";
import { standaloneRows } from "../../shared/terminal/rows.ts";

test("what the server deflates, the page inflates, across many windows of history", () => {
  const chunk = fc
    .tuple(fc.string({ unit: "grapheme", minLength: 1 }), fc.integer({ min: 1, max: 3000 }))
    .map(([text, times]) => Buffer.from(text.repeat(times)));
  const property = fc.property(fc.array(chunk, { maxLength: 20 }), (chunks) => {
    const recent = new RecentOutput();
    const reader = new FrameReader();
    let all = Buffer.alloc(0);
    for (const output of [...chunks, ...chunks.toReversed()]) {
      const body = deflateRawSync(output, { dictionary: recent.bytes });
      expect(output.equals(reader.read(body))).toBe(true);
      expect(body[0]).not.toBe(PLAIN);
      recent.add(output);
      all = Buffer.concat([all, output]).subarray(-32 * 1024);
      expect(all.equals(recent.bytes)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a captured row keeps the colours that earlier rows left on", () => {
  const capture =
    "\x1b[1m\x1b[38;2;0;0;0ma\nb\x1b[41m\x1b[39m\n\nc\x1b[0m\n\x1b]8;;http://a\x1b\\d\x1b]8;;\x1b\\";
  expect(standaloneRows(capture).slice(1)).toEqual([
    "\x1b[1;38;2;0;0;0mb\x1b[41m\x1b[39m",
    "",
    "\x1b[1;41mc\x1b[0m",
    "d",
  ]);
});
