import { z } from "zod";
import { Instant, OwnedId } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";
import { MAX_MESSAGE_CHARACTERS } from "../platform/limits.ts";
import { MAX_PATH_CHARACTERS } from "../sessions/limits.ts";
import { Baton, Stage } from "./baton.ts";
import {
  MAX_ATTACHMENT_BYTES,
  MAX_DOCUMENT_CHARACTERS,
  MAX_LIST_LENGTH,
  MAX_TICKET_BYTES,
} from "./limits.ts";

export const Activity = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("running"), since: Instant, runId: OwnedId }),
  z.object({ kind: z.literal("waiting"), since: Instant, reason: z.string() }),
  z.object({ kind: z.literal("resting"), until: Instant, reason: z.string() }),
]);
export type Activity = z.infer<typeof Activity>;

export const Loop = z.object({
  id: OwnedId,
  repo: z.string(),
  /** The last valid one. */
  baton: Baton,
  /** What halts the loop, such as a mistake in the baton. */
  problem: z.string().nullable(),
  activity: Activity.nullable(),
  /** The inbox item of its gate, or of its problem. */
  itemId: OwnedId.nullable(),
});
export type Loop = z.infer<typeof Loop>;

const RoleName = z.enum(["design", "impl"]);

/** Who plays a role. A `model` of null is left to the agent. */
export const Player = z.object({ agent: z.string(), label: z.string(), model: z.string().nullable() });
export type Player = z.infer<typeof Player>;

/** One row of the ledger. */
export const Run = z.object({
  id: OwnedId,
  ticket: z.string(),
  round: z.number().int(),
  role: RoleName,
  stage: Stage,
  /** Such as `claude`. */
  agent: z.string(),
  agentLabel: z.string(),
  /** `default` where it was left to the agent. */
  model: z.string(),
  startedAt: Instant,
  endedAt: Instant.nullable(),
  /** With those read from and written to the cache. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** At list prices, also on a subscription. */
  costUsd: z.number(),
  /** False for an agent that reports no costs. */
  hasCost: z.boolean(),
  outcome: z
    .enum(["ok", "bad_output", "failed", "broke_rule", "rate_limited", "stopped", "interrupted"])
    .nullable(),
  problem: z.string().nullable(),
  /** Tool calls that were refused. */
  refusals: z.array(z.string()),
  /** When the rate limit that it hit ends, if the agent said. */
  resetsAt: Instant.nullable(),
});
export type Run = z.infer<typeof Run>;

export const Rest = z.object({
  /** A rate limit that will soon pass, a window that is spent, or the loops' share of one. */
  cause: z.enum(["passing", "spent", "share"]),
  since: Instant,
  until: Instant,
});
export type Rest = z.infer<typeof Rest>;

/** One agent's quota. */
export const Usage = z.object({
  /** Tokens, for an agent that reports no costs. The other unit's limits are null. */
  unit: z.enum(["usd", "tokens"]),
  /** Over all loops, which share one account. Oldest first. */
  windows: z.array(
    z.object({
      startsAt: Instant,
      endsAt: Instant,
      costUsd: z.number(),
      tokens: z.number(),
      limited: z.boolean(),
    }),
  ),
  limitUsd: z.number().nullable(),
  restAtUsd: z.number().nullable(),
  limitTokens: z.number().nullable(),
  restAtTokens: z.number().nullable(),
  rest: Rest.nullable(),
  restUntil: Instant.nullable(),
});
export type Usage = z.infer<typeof Usage>;

/** A round's `round.json`. */
export const RoundRecord = z.object({
  /** The commit on which the implementer began. */
  base: z.string().nullish(),
  /** Those that the implementer made. */
  commits: z.array(z.object({ hash: z.string(), subject: z.string() })).default([]),
  /** Paths in `_bus`. */
  data: z.array(z.string()).default([]),
  claimed: z.enum(["met", "not_met"]).optional(),
  recounted: z.enum(["met", "not_met", "cannot_tell"]).optional(),
  /** `check` becomes `accept` once a person has passed or waived every device check. */
  verdict: z.enum(["accept", "revise", "check"]).optional(),
  overturned: z.boolean().default(false),
  failedOnDevice: z.boolean().optional(),
  checkWaived: z.boolean().optional(),
});
export type RoundRecord = z.infer<typeof RoundRecord>;

export const Round = RoundRecord.extend({
  round: z.number().int(),
  documents: z.array(z.string()),
  /** The files that came with a person's answers. */
  attachments: z.array(z.string()),
});
export type Round = z.infer<typeof Round>;

export const TicketSummary = z.object({
  name: z.string(),
  isDone: z.boolean(),
  /** It was left unfinished for another, and the order `reopen` brings it back. */
  canReopen: z.boolean(),
});
export type TicketSummary = z.infer<typeof TicketSummary>;

export const OutputEntry = z.object({ kind: z.enum(["text", "tool", "error", "refused"]), text: z.string() });
export type OutputEntry = z.infer<typeof OutputEntry>;

const Path = z.string().trim().min(1).max(MAX_PATH_CHARACTERS);
const Ticket = z.string().trim().min(1, "the ticket is empty").max(MAX_DOCUMENT_CHARACTERS);

export const Order = z.discriminatedUnion("type", [
  z.object({ type: z.literal("start"), ticket: Ticket }),
  z.object({ type: z.literal("reopen"), name: Path }),
  z.object({ type: z.literal("withdraw"), finding: z.string().max(MAX_DOCUMENT_CHARACTERS) }),
  /** Edits the config. Without `model`, another agent starts from its default. */
  z.object({
    type: z.literal("assign"),
    role: RoleName,
    agent: z.string().trim().max(40),
    model: z.string().trim().min(1).max(200).optional(),
  }),
  z.object({ type: z.enum(["pause", "resume", "stop"]) }),
]);
export type Order = z.infer<typeof Order>;

export const Release = z.object({
  option: z.string(),
  message: z.string().trim().max(MAX_MESSAGE_CHARACTERS).optional(),
  files: z.array(Path).max(MAX_LIST_LENGTH).optional(),
});
export type Release = z.infer<typeof Release>;

const OneLoop = z.object({ loop: Loop });
const Loops = z.object({ loops: z.array(Loop) });
const InRepo = z.object({ repo: Path });

const ConfigText = z.string().max(MAX_DOCUMENT_CHARACTERS);

const HISTORY = {
  /** Without a ticket: the rounds of the current one, and the runs of all. */
  query: z.object({ ticket: Path.optional() }),
  reply: z.object({
    runs: z.array(Run),
    rounds: z.array(Round),
    players: z.record(RoleName, Player),
    /** Of the designer's agent. */
    usage: Usage,
    /** Null if one agent plays both roles. */
    implementerUsage: Usage.nullable(),
    /** Newest first. */
    tickets: z.array(TicketSummary),
    /** Null while the config has a mistake. */
    hasTestCommand: z.boolean().nullable(),
  }),
};
const OUTPUT = {
  query: z.object({ from: z.coerce.number().int().min(0).default(0) }),
  /** `next` is the `from` of the next call. `ended`: nothing more will come. */
  reply: z.object({ entries: z.array(OutputEntry), next: z.number(), ended: z.boolean() }),
};

export const LOOP_STATE = { loops: z.array(Loop) };

export const LOOP_ROUTES = {
  "GET /api/loops": { access: "view", lists: { field: "loops", collection: "loops" }, reply: Loops },
  "POST /api/loops": { access: "full", body: InRepo, reply: OneLoop },
  "POST /api/loops/:id/orders": {
    access: "full",
    body: Order,
    reply: OneLoop,
    maxBodyBytes: MAX_TICKET_BYTES,
  },
  "GET /api/loops/:id/history": { access: "view", ...HISTORY },
  "GET /api/loops/:id/document": {
    access: "view",
    query: z.object({ path: Path }),
    reply: z.object({ markdown: z.string() }),
  },
  /** The reply is the file itself. */
  "GET /api/loops/:id/attachment": { access: "view", query: z.object({ path: Path }) },
  "GET /api/loops/:id/config": { access: "full", reply: z.object({ text: z.string() }) },
  /** `before` is the text that was edited. If the file no longer has it, nothing is saved. */
  "PUT /api/loops/:id/config": {
    access: "full",
    body: z.object({ text: ConfigText, before: ConfigText }),
    reply: OneLoop,
    maxBodyBytes: MAX_TICKET_BYTES,
  },
  "GET /api/loop-runs/:id/output": { access: "view", ...OUTPUT },
  /** The body is the file itself. The reply's `file` goes into the `files` of the gate's answer. */
  "POST /api/loops/:id/attachments": {
    access: "full",
    query: z.object({ name: Path }),
    reply: z.object({ file: z.string() }),
    maxBodyBytes: MAX_ATTACHMENT_BYTES,
  },

  "GET /local/loops": { access: "local", reply: Loops },
  "POST /local/loops": { access: "local", body: InRepo, reply: OneLoop },
  "POST /local/loops/orders": {
    access: "local",
    body: InRepo.extend({ order: Order }),
    reply: OneLoop,
    maxBodyBytes: MAX_TICKET_BYTES,
  },
  "POST /local/loops/release": { access: "local", body: InRepo.extend(Release.shape), reply: OneLoop },
  "GET /local/loops/:id/history": { access: "local", ...HISTORY },
  "GET /local/loop-runs/:id/output": { access: "local", ...OUTPUT },
} as const satisfies RouteTable;
