import { expect, test } from "vitest";
import { describeEnding } from "../../web/features/inbox/outcome.ts";
import { answered, item } from "./items.ts";

test.each([
  [answered("taken"), "allow", "good", "Allowed: Claude Code took your answer."],
  [answered("sending"), "allow", "neutral", "Sending…"],
  [answered("unconfirmed"), "allow", "waiting", "Allowed, not confirmed"],
  [answered("taken"), "deny", "waiting", "Allowed: Your first answer had already arrived."],
  [answered("taken", "other"), "deny", "waiting", "Allowed on iPad: Your answer was not used."],
  [answered("taken", "rule"), undefined, "neutral", "Allowed by a rule"],
  [answered("taken", "other"), undefined, "neutral", "Allowed on iPad: Another device answered."],
  [
    { status: "answered-elsewhere" },
    "allow",
    "waiting",
    "Answered in the terminal: Your answer was not used.",
  ],
  [{ status: "gone" }, "allow", "waiting", "This request is gone: Your answer was not used."],
] as const)("an ending is told truly: %#", (end, decision, tone, words) => {
  const ending = describeEnding(item("a", end), "Claude Code", "me", decision && { decision });
  expect(ending?.tone).toBe(tone);
  expect(`${ending?.title}: ${ending?.detail}`).toContain(words);
});
