import { z } from "zod";
import { Instant, OwnedId } from "../../platform/contract.ts";
import type { RouteTable } from "../../platform/definitions.ts";
import { MAX_PATH_CHARACTERS } from "../../sessions/limits.ts";
import { MAX_PATTERN_CHARACTERS, MAX_RULES, MAX_TOOL_NAME_CHARACTERS } from "./limits.ts";

export const Effect = z.enum(["allow", "deny", "ask"]);
export type Effect = z.infer<typeof Effect>;

export const RuleDraft = z.object({
  effect: Effect,
  /** `Bash`, `Edit`, `Read` and `WebFetch` take a pattern. Any other tool goes by its name alone. */
  tool: z.string().trim().max(MAX_TOOL_NAME_CHARACTERS),
  pattern: z.string().trim().max(MAX_PATTERN_CHARACTERS).default(""),
  /** The folder in which it holds. Null for all. */
  project: z.string().trim().min(1).max(MAX_PATH_CHARACTERS).nullable().default(null),
});
export type RuleDraft = z.infer<typeof RuleDraft>;

/** On a deny or an ask: the calls that it cannot stop, if an agent on this machine has any. */
const NotCovered = z.string().optional();

export const Rule = RuleDraft.extend({ id: z.string(), notCovered: NotCovered });
export type Rule = z.infer<typeof Rule>;

/** What a home gives its machines. */
export const HomeRules = z.object({
  /** Its rules for all projects. One on a path may come in up to three spellings. */
  rules: z.array(RuleDraft).max(3 * MAX_RULES),
  /** While the home is locked, no rule allows anything on any machine. */
  locked: z.boolean(),
});
export type HomeRules = z.infer<typeof HomeRules>;

export const Trial = z.object({
  /** The rule as it would be saved. */
  rule: RuleDraft,
  notCovered: NotCovered,
  tried: z.number().int(),
  /** What would have become of the requests that it bears on, with the other rules in force too. */
  counts: z.record(Effect, z.number().int()),
  /** How many of them a person answered the other way. These come first among the examples. */
  conflicts: z.number().int(),
  examples: z.array(
    z.object({ id: z.string(), title: z.string(), effect: Effect, why: z.string(), conflict: z.boolean() }),
  ),
});
export type Trial = z.infer<typeof Trial>;

/** A period in which the server did not answer, so that no deny or ask held. */
export const Lapse = z.object({
  from: Instant,
  to: Instant,
  /** The tool calls that went ahead meanwhile. */
  calls: z.number().int(),
});
export type Lapse = z.infer<typeof Lapse>;

export const RULE_STATE = {
  lapses: z.array(Lapse.extend({ id: OwnedId })),
  /** The machines that have not confirmed the rules for all projects as they are now. */
  rulesBehind: z.array(z.object({ id: z.string() })),
};

const LapseList = z.object({ lapses: z.array(Lapse) });
export const RuleList = z.object({
  rules: z.array(Rule),
  /** On a machine that has a home: its copy of the home's rules for all projects, which it cannot change. */
  fromHome: z.array(Rule).optional(),
});
export type RuleList = z.infer<typeof RuleList>;

const Replacing = RuleDraft.extend({ replaces: z.string().max(64).optional() });

/** None is on the Unix socket: a rule answers requests, and the agent can reach that socket. */
export const RULE_ROUTES = {
  "GET /api/rules": { access: "full", reply: RuleList },
  /** Safe to repeat: a rule that is there already is not added again. */
  "POST /api/rules": { access: "full", body: Replacing, reply: RuleList },
  "DELETE /api/rules/:id": { access: "full", reply: RuleList },
  /** Saves nothing. */
  "POST /api/rules/trial": { access: "full", body: Replacing, reply: Trial, audit: false },
  "GET /api/rule-lapses": { access: "view", reply: LapseList },
  /** Dismisses them all. */
  "DELETE /api/rule-lapses": { access: "full", reach: "all", reply: LapseList },
} as const satisfies RouteTable;
