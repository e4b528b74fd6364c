import fc from "fast-check";
import { expect, test } from "vitest";
import { cardForReply } from "../../server/inbox/replies/card.ts";
import { whoWatched } from "../../server/inbox/replies/watching.ts";
import { MAX_REPLY_CHARACTERS, REPLY_TITLE_CHARACTERS } from "../../shared/inbox/limits.ts";

const END = 1_000_000;

test.each([
  ["left long before", -60_000, undefined, 1000, "nobody"],
  ["typed the prompt just before", -5000, undefined, 1000, "undecided"],
  ["typed the prompt and left", -5000, undefined, 30_000, "nobody"],
  ["typed after the end", 4000, undefined, 4500, "terminal"],
  ["has a terminal that answered a redraw", 50, undefined, 30_000, "nobody"],
  ["touched its page just before", undefined, -2000, 1000, "undecided"],
  ["touched its page after the end", undefined, 500, 1000, "page"],
])("someone who %s", (_who, typed, touched, elapsed, expected) => {
  const at = (offset?: number) => (offset === undefined ? 0 : END + offset);
  expect(whoWatched(END, { typedAt: at(typed), touchedAt: at(touched) }, END + elapsed)).toBe(expected);
});

test("the title ends with the question, whatever comes before it", () => {
  const piece = fc.constantFrom("word ", "한글", "👩‍👩‍👧", "⚠️", "\r\n", "\n\n", "**", "`", ". ");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 9 }), fc.nat(30_000), (pieces, times) => {
      const { title, detail } = cardForReply(`${pieces.join("").repeat(times)}\nKeep **both**?\n`);
      expect(title).toMatch(/^[^\n⟨]*Keep both\?$/u);
      expect(title.length).toBeLessThanOrEqual(REPLY_TITLE_CHARACTERS);
      expect(detail.text.length).toBeLessThanOrEqual(MAX_REPLY_CHARACTERS);
      expect(detail.text.endsWith("Keep **both**?\n")).toBe(true);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a credential is masked before the cut could hide what it is", () => {
  const text = `Set PASSWORD=${"hunter".repeat(40)} first. Go on?`;
  expect(cardForReply(text)).toMatchObject({
    title: "Set PASSWORD=••• first. Go on?",
    detail: { text },
  });
});
