import { z } from "zod";
import { MAX_LIST_LENGTH } from "./limits.ts";
import { ROLE_AT } from "./role-at.ts";

/** Raised only with a reader for every earlier version: `_bus/` is the user's data. */
const BATON_VERSION = 1;

/** One of some words, as a person types it. */
function word<const Words extends [string, ...string[]]>(...words: Words) {
  return z.string().trim().toLowerCase().pipe(z.enum(words));
}

const Text = z.string().trim().min(1);
const Count = z.number().int().min(0).max(1_000_000);

export const GateOption = z.strictObject({
  label: Text,
  cost: z.string().default(""),
  /** `keep` and `undo` settle an edit that was made while a role was running. `recheck` is for a halt. */
  effect: word("continue", "pass", "fail", "waive", "extend", "stop", "keep", "undo", "recheck").default(
    "continue",
  ),
});
export type GateOption = z.infer<typeof GateOption>;

export const DeviceCheck = z.strictObject({ input: Text, screen: Text, log: Text, saveTo: Text });
export type DeviceCheck = z.infer<typeof DeviceCheck>;

/** A device check that no person has passed or waived yet. */
export const OpenCheck = z.strictObject({
  question: Text,
  steps: DeviceCheck.optional(),
  failed: z.boolean().default(false),
});
export type OpenCheck = z.infer<typeof OpenCheck>;

export const Gate = z.strictObject({
  kind: word("decision", "device", "round_limit", "blocked"),
  /** For `blocked`, the cause. */
  question: Text,
  options: z.array(GateOption).min(1).max(MAX_LIST_LENGTH),
  recommendation: z.string().optional(),
  check: DeviceCheck.optional(),
  /** Shown as it is, such as a diff. */
  evidence: z.string().optional(),
  /** A person releases the gate by hand by adding these: an option's label, and what they found. */
  answer: Text.optional(),
  note: z.string().trim().optional(),
});
export type Gate = z.infer<typeof Gate>;

export const Stage = word("design_requested", "impl_requested", "recount_requested", "review_requested");
export type Stage = z.infer<typeof Stage>;

const NEWER = `expected ${BATON_VERSION}. A higher version needs a newer pocketdeck`;
const TICKET_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,79}$/u;

const Fields = z.strictObject({
  version: z.literal(BATON_VERSION, NEWER),
  /** The name of its folder in `_bus/tickets`. */
  ticket: z.string().trim().regex(TICKET_NAME, "expected the name of a folder in _bus/tickets").nullable(),
  owner: word("design", "impl", "human"),
  /** The stage of the work. It stays as it is while a gate is open. */
  state: word("design_requested", "impl_requested", "recount_requested", "review_requested", "done"),
  gate: Gate.nullable(),
  round: Count,
  /** Rounds that a person has granted beyond the config's limit. */
  extraRounds: Count.default(0),
  paused: z.boolean().default(false),
  branch: Text.nullable().default(null),
  reviews: Count.default(0),
  overturns: Count.default(0),
  /** What the person found or decided. Each is an acceptance criterion until they withdraw it. */
  findings: z.array(Text).default([]),
  /** From the person, for the next run only. */
  notes: z.array(Text).default([]),
  /** The ticket is not done while one is left. */
  checks: z.array(OpenCheck).optional(),
  /** What was wrong with the last try at this stage. While it is set, the run is on its one retry. */
  complaint: Text.nullable().default(null),
});
export type Baton = Required<z.infer<typeof Fields>>;

export const FAILED_CHECK = "This check failed on the device, and must pass: ";

/** A baton from before `checks` names them only among its findings, and in its gate. */
function withChecks(baton: z.infer<typeof Fields>): Baton {
  if (baton.checks) return { ...baton, checks: baton.checks };
  const questions = (baton.state === "done" ? [] : baton.findings)
    .filter((finding) => finding.startsWith(FAILED_CHECK))
    .map((finding) => finding.slice(FAILED_CHECK.length).replace(/ \(its log was to go to .*/s, ""));
  const checks: OpenCheck[] = [...new Set(questions)].map((question) => ({ question, failed: true }));
  const { gate } = baton;
  if (gate?.kind === "device" && !questions.includes(gate.question))
    checks.unshift({ question: gate.question, ...(gate.check && { steps: gate.check }), failed: false });
  return { ...baton, checks };
}

export function findOption({ options }: Gate, typed: string): GateOption | undefined {
  const plain = (label: string): string => label.trim().normalize().toLowerCase();
  return options.find(({ label }) => plain(label) === plain(typed));
}

function contradiction(baton: z.infer<typeof Fields>): [string[], string] | undefined {
  const { ticket, owner, state, gate, round } = baton;
  if (gate?.answer && !findOption(gate, gate.answer))
    return [["gate", "answer"], `expected one of ${gate.options.map(({ label }) => label).join(", ")}`];
  if (owner === "human") return undefined;
  if (gate) return [["owner"], 'expected "human" while there is a gate. To release it, set "gate" to null'];
  const due = ROLE_AT[state];
  if (owner !== due) return [["owner"], `expected "${due}" in state "${state}", or another "state"`];
  if (!ticket) return [["ticket"], "a role needs a ticket"];
  return round ? undefined : [["round"], "expected 1 or more while a role has the baton"];
}

export const Baton = Fields.superRefine((baton, context) => {
  const [path, message] = contradiction(baton) ?? [];
  if (path) context.addIssue({ code: "custom", path, message });
}).overwrite(withChecks) as z.ZodType<Baton>;

export const FRESH_BATON: Baton = Baton.parse({
  version: BATON_VERSION,
  ticket: null,
  owner: "human",
  state: "design_requested",
  gate: null,
  round: 0,
});
