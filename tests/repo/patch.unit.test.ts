import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { MAX_COMMENT_CHARACTERS, MAX_COMMENTS } from "../../shared/repo/limits.ts";
import { withEndingsOf, withPlainEndings } from "../../shared/repo/line-endings.ts";
import { parsePatch } from "../../shared/repo/patch.ts";
import { factsOf } from "../../shared/repo/patch-facts.ts";
import { reviewPrompt } from "../../shared/repo/prompts.ts";
import { NewPrompt } from "../../shared/terminal/contract.ts";
import { piecesOf, rowsOf } from "../../web/ui/diff-rows.ts";
import { changedWords } from "../../web/ui/diff-words.ts";

const seed = 7;

/** Lines of a file that look like lines of a patch. */
const POSING = [
  "@@ -1 +1 @@",
  "--- a/x",
  "+++ b/x",
  "-- a",
  "diff --git a/x b/x",
  "Binary files a and b differ",
  "old mode 100755",
  "\\ No newline at end of file",
  "",
  "\r",
  "한😀\u2028",
];
const line = fc.oneof(fc.constantFrom(...POSING), fc.string({ maxLength: 6 }));
const lines = fc.array(line, { maxLength: 60, size: "max" });

test("what is parsed from git's patch turns the old file into the new one, and any beginning of it is a beginning", () => {
  const folder = mkdtempSync(join(tmpdir(), "pocketdeck-patch-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const edits = fc.array(fc.tuple(fc.nat(60), fc.nat(3), fc.array(line, { maxLength: 3 })), { maxLength: 4 });
  const property = fc.property(lines, edits, fc.nat(), (before, splices, cutAt) => {
    const after = splices.reduce((all, [at, count, added]) => all.toSpliced(at, count, ...added), before);
    writeFileSync(join(folder, "a"), before.join("\n"));
    writeFileSync(join(folder, "b"), after.join("\n"));
    const options = { cwd: folder, env: { PATH: process.env.PATH }, encoding: "utf8" } as const;
    const text = spawnSync("git", ["diff", "--no-index", "a", "b"], options).stdout;
    const patch = parsePatch(text);
    expect([patch.binary, factsOf(patch)]).toEqual([false, []]);

    const rebuilt: string[] = before.join("\n").match(/[^\n]*\n|[^\n]+/g) ?? [];
    for (const hunk of patch.hunks.toReversed()) {
      const side = (other: string) =>
        hunk.lines.flatMap((one, at) =>
          one[0] === other || one[0] === "\\"
            ? []
            : one.slice(1) + (hunk.lines[at + 1]?.[0] === "\\" ? "" : "\n"),
        );
      expect(rebuilt.splice(Math.max(hunk.oldStart - 1, 0), side("+").length, ...side("-"))).toEqual(
        side("+"),
      );
    }
    expect(rebuilt.join("")).toBe(after.join("\n"));

    for (const { sign, number, text, carriageReturn } of patch.hunks.flatMap(rowsOf)) {
      if (number)
        expect(text + (carriageReturn ? "\r" : "")).toBe((sign === "-" ? before : after)[number - 1]);
    }
    const begun = parsePatch(text.slice(0, cutAt % (text.length + 1))).hunks.flatMap((hunk) => hunk.lines);
    expect(begun).toEqual(patch.hunks.flatMap((hunk) => hunk.lines).slice(0, begun.length));
  });
  fc.assert(property, { seed, numRuns: 200 });
});

test("any text parses, into hunks of signed lines", () => {
  const property = fc.property(lines, (some) => {
    const patch = parsePatch(some.join("\n"));
    expect(patch.hunks.flatMap((hunk) => hunk.lines).filter((one) => !/^[-+ \\]/.test(one))).toEqual([]);
  });
  fc.assert(property, { seed, numRuns: 1000 });
});

test("marks and colours never lose text or split a character", () => {
  const text = fc.string({ unit: "grapheme" });
  const property = fc.property(text, text, fc.nat(), (start, end, at) => {
    const row = { sign: "+", text: `${start} x ${end}`, partner: `${start} y ${end}${end}` };
    const colour = { from: 0, to: at % row.text.length, name: "colour" };
    const pieces = piecesOf(row.text, [colour, ...changedWords(row)]).map((piece) => piece.text);
    expect(pieces.join("")).toBe(row.text);
    expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
  });
  fc.assert(property, { seed, numRuns: 500 });
});

test("only the words that changed are marked, and a rewritten line has none", () => {
  const rows = rowsOf({
    oldStart: 1,
    newStart: 1,
    lines: ["-say('안녕 세상', 1)", "-alpha beta", "+say('안녕 여러분', 1)", "+gamma delta"],
  });
  const marked = rows.map((row) => changedWords(row).map(({ from, to }) => row.text.slice(from, to)));
  expect(marked).toEqual([[], ["세상"], [], ["여러분"], []]);
});

test("saving unedited text changes no line ending", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\r", "\n", "\r\n") });
  fc.assert(
    fc.property(text, (original) => withEndingsOf(original, withPlainEndings(original)) === original),
    { seed, numRuns: 1000 },
  );
});

test("the most comments, of the worst text, still make a prompt that is accepted", () => {
  const worst = "\x1b".repeat(5000);
  const comment = {
    path: worst,
    line: 1,
    removed: true,
    quote: worst,
    text: `\x1b${"x".repeat(MAX_COMMENT_CHARACTERS - 1)}`,
  };
  expect(
    NewPrompt.safeParse({ id: "1", text: reviewPrompt(Array(MAX_COMMENTS).fill(comment)) }).error,
  ).toBeUndefined();
});
