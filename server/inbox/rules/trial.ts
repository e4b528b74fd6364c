import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { RuleDraft, Trial } from "../../../shared/inbox/rules/contract.ts";
import { TRIAL_EXAMPLES, TRIAL_PROMPTS } from "../../../shared/inbox/rules/limits.ts";
import type { Tools } from "../../agents/agent.ts";
import type { Database } from "../../platform/database.ts";
import { pastPermissions } from "../history/queries.ts";
import { decide } from "./decide.ts";

/** What `rule` would have done with the newest requests, together with the `others`. */
export async function tryRule(
  db: Database,
  agents: Tools[],
  rule: RuleDraft,
  others: RuleDraft[],
): Promise<Trial> {
  const found: Trial["examples"] = [];
  const counts = { allow: 0, deny: 0, ask: 0 };
  let tried = 0;
  for (const { id, title, detail, verdict, byRule, cwd } of pastPermissions(db, TRIAL_PROMPTS)) {
    tried++;
    await yieldToOthers();
    const act = agents.map((tools) => tools.actOnCard(detail)).find(Boolean);
    if (!act) continue;
    const folders = { session: cwd, current: cwd };
    // Most requests have nothing to do with the rule, and the others may cost a search of the disk.
    if (!(await decide([rule], act, folders)).matched.length) continue;
    // The agent did ask about each of these, and would again where the rules say nothing.
    const { effect = "ask", why, matched } = await decide([rule, ...others], act, folders);
    if (!matched.includes(rule)) continue;
    const conflict = !byRule && effect !== "ask" && verdict === (effect === "deny" ? "allowed" : "denied");
    counts[effect]++;
    found.push({ id, title, effect, why, conflict });
  }
  const conflicts = found.filter(({ conflict }) => conflict);
  const examples = [...new Set([...conflicts, ...found])].slice(0, TRIAL_EXAMPLES);
  return { rule, tried, counts, conflicts: conflicts.length, examples };
}
