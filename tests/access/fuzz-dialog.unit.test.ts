import fc from "fast-check";
import { expect, test } from "vitest";
import { cardForDialog } from "../../server/agents/claude/calls/cards.ts";
import { matchDialog } from "../../server/agents/claude/calls/dialog-match.ts";
import { keyToward, readScreen } from "../../server/agents/claude/screen/screen.ts";

const RUNS = { seed: 1, numRuns: 2000 };
const [RULE, DASHES] = ["─".repeat(80), "╌".repeat(80)];
const PROMPT_BOX = [RULE, "❯ ", RULE, "  ⏸ manual mode on"];
const LABELS = ["Yes", "Yes, and don’t ask again for ls *", "Yes, and switch to auto mode", "No"];
const FOOTER = " tab to amend · esc to cancel";

/** The pieces that dialogs are made of, which is what a hostile agent would print. */
const piece = fc.constantFrom(
  ...[
    RULE,
    DASHES,
    "",
    "❯ ",
    " ❯ 1. Yes",
    "❯ 1. Yes",
    "   2. No",
    "   4. Yes",
    "1. ",
    " ❯ Yes, I trust this folder",
  ],
  ...[FOOTER, " Bash command", " Do you want to proceed?", " Would you like to proceed?", " Ask · Colour"],
  ...[
    " Trust this folder?",
    "enter to confirm",
    "  2 of 3",
    " ↑ 3 more lines",
    "[x] ",
    "Type something",
    "│",
  ],
);
const line = fc
  .array(fc.oneof({ arbitrary: piece, weight: 4 }, fc.string({ unit: "grapheme" })), {
    minLength: 1,
    maxLength: 2,
  })
  .map((parts) => parts.join(""));
const lines = fc.array(line, { maxLength: 20, size: "max" });
const indented = (rows: string[], by = "  ") => rows.map((row) => by + row);

test("no screen makes the parser throw, or offer an option that changes the mode", () => {
  const property = fc.property(lines, (rows) => {
    const reading = readScreen([...rows, FOOTER].join("\n"));
    if (reading.showing !== "dialog") return;
    const { dialog } = reading;
    cardForDialog(dialog);
    matchDialog(dialog, [{ call: { tool: "Bash", input: { command: rows[0] } } }]);
    for (const option of dialog.options) {
      expect(["\r", "\x1b", "\x1b[A", "\x1b[B", ..."123456789"]).toContain(keyToward(dialog, option).key);
      if (dialog.kind !== "question") expect(option.label).not.toMatch(/auto mode/);
    }
  });
  fc.assert(property, RUNS);
});

test("nothing that an agent prints above the prompt is a dialog", () => {
  const property = fc.property(lines, (rows) => {
    expect(readScreen([...indented(rows), ...PROMPT_BOX].join("\n")).showing).toBe("prompt");
  });
  fc.assert(property, RUNS);
});

test("whatever the agent's output, description and command hold, each key is that of its own option", () => {
  const order = fc.shuffledSubarray(LABELS, { minLength: 2 });
  const property = fc.property(
    lines,
    line,
    lines,
    order,
    fc.nat(),
    (output, description, command, labels, turn) => {
      const menu = labels.map(
        (label, at) => ` ${at === turn % labels.length ? "❯" : " "} ${at + 1}. ${label}`,
      );
      const screen = [
        ...indented(output),
        ...[RULE, " Bash command", ` ${description}`, "", DASHES, ...indented(command, " │ "), DASHES],
        ...["", " Do you want to proceed?", ...menu, "", FOOTER],
      ];
      const reading = readScreen(screen.join("\n"));
      if (reading.showing !== "dialog") return expect.unreachable();
      const offered = reading.dialog.options.map((one) => [
        one.meaning,
        labels[Number(keyToward(reading.dialog, one).key) - 1],
      ]);
      const meanings = { Yes: "allow", [LABELS[1]]: "always", No: "deny" };
      expect(offered).toEqual(labels.flatMap((label) => (meanings[label] ? [[meanings[label], label]] : [])));
    },
  );
  fc.assert(property, RUNS);
});
