import { setImmediate as nextTurn } from "node:timers/promises";
import type { RuleDraft, Trial } from "../../shared/rules/contract.ts";
import { TRIAL_EXAMPLES, TRIAL_PROMPTS } from "../../shared/rules/limits.ts";
import { subjectOf } from "../claude/rule-subject.ts";
import type { Database } from "../core/database.ts";
import { pastPermissions } from "../history/queries.ts";
import { decide } from "./decide.ts";

/** What `rule` would have done with the newest prompts, beside the `others`. */
export async function tryRule(db: Database, rule: RuleDraft, others: RuleDraft[]): Promise<Trial> {
  const found: Trial["examples"] = [];
  const counts = { allow: 0, deny: 0, ask: 0 };
  let tried = 0;
  for (const { id, title, detail, verdict, byRule, cwd } of pastPermissions(db, TRIAL_PROMPTS)) {
    tried++;
    await nextTurn();
    const { effect, why, matched } = decide([rule, ...others], subjectOf(detail), {
      session: cwd,
      current: cwd,
    });
    if (!matched.includes(rule)) continue;
    const conflict = !byRule && effect !== "ask" && verdict === (effect === "deny" ? "allowed" : "denied");
    counts[effect]++;
    found.push({ id, title, effect, why, conflict });
  }
  const conflicts = found.filter(({ conflict }) => conflict);
  const examples = [...new Set([...conflicts, ...found])].slice(0, TRIAL_EXAMPLES);
  return { rule, tried, counts, conflicts: conflicts.length, examples };
}
