import type { Rules, Ruling } from "../../requests.ts";
import type { Ask } from "./ask.ts";

export const NOT_COVERED =
  "Rules stop only what Codex asks about. What it runs without asking is not covered.";

/** A request can do several things. One deny or ask decides, and an allow must cover them all. */
export async function ruleOn(rules: Rules, ask: Ask, session: string): Promise<Ruling | undefined> {
  const folders = { session, current: ask.cwd ?? session };
  const rulings = await Promise.all(ask.acts.map((act) => rules.answer(act, folders)));
  const guard = ["deny", "ask"]
    .map((wanted) => rulings.find(({ effect }) => effect === wanted))
    .find(Boolean);
  if (guard || !ask.resultFor || !rulings.length || rulings.some(({ effect }) => !effect)) return guard;
  return { effect: "allow", why: [...new Set(rulings.map(({ why }) => why))].join(", ") };
}
