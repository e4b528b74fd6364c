import { z } from "zod";
import { Gate } from "../loop/baton.ts";
import { Release } from "../loop/contract.ts";
import { Hunk, Instant, OwnedId, Owner, Stale } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";
import { MAX_MESSAGE_CHARACTERS } from "../platform/limits.ts";
import { Mode, ModeName } from "../sessions/steering/contract.ts";
import { FormDetail, FormValue } from "./form.ts";
import { ReplyDetail } from "./reply.ts";

export const FileChange = z.object({
  path: z.string(),
  change: z.enum(["create", "edit", "overwrite", "delete"]),
  hunks: z.array(Hunk),
  movedTo: z.string().optional(),
});
export type FileChange = z.infer<typeof FileChange>;

/** What a tool call mainly does, such as its command or diff. The rest of its input is in `fields`. */
export const Action = z.discriminatedUnion("type", [
  z.object({ type: z.literal("command"), command: z.string() }),
  z.object({ type: z.literal("diff"), ...FileChange.shape }),
  /** Changes to several files, allowed or denied together. */
  z.object({ type: z.literal("diffs"), files: z.array(FileChange) }),
  z.object({ type: z.literal("url"), url: z.string() }),
  /** All of the input is in `fields`, as for an MCP tool. */
  z.object({ type: z.literal("fields") }),
  /** No hook saw this request: the text is the terminal's own dialog. */
  z.object({ type: z.literal("screen"), text: z.string() }),
]);
export type Action = z.infer<typeof Action>;

export const PermissionDetail = z.object({
  tool: z.string(),
  /** The agent's own words for the call. Not to be trusted over `action`. */
  description: z.string().nullable(),
  /** The kind of subagent that asks, if one does. */
  agent: z.string().nullable(),
  action: Action,
  fields: z.array(z.object({ name: z.string(), value: z.string() })),
  /** What "always" saves and where it holds. Null when it is not on offer. */
  always: z.object({ rules: z.array(z.string()), scope: z.string() }).nullable(),
  /** The only No that the agent offers also stops its turn. A `message` is then its next prompt. */
  denyStopsTurn: z.boolean().optional(),
  /** The folder that the agent is in, where a command starts. */
  cwd: z.string().optional(),
  /** Why the agent asks, as its dialog says, such as another hook's warning. */
  reason: z.string().optional(),
  /** The dialog may give a reason, and has not been read. Outside tmux it never can be. */
  reasonUnread: z.boolean().optional(),
});
export type PermissionDetail = z.infer<typeof PermissionDetail>;

export const Question = z.object({
  question: z.string(),
  header: z.string(),
  multiple: z.boolean(),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
});
export type Question = z.infer<typeof Question>;

export const PlanDetail = z.object({
  markdown: z.string(),
  /** The mode that approving goes on in, unless the answer names another of `modes`. */
  mode: z.string().optional(),
  modes: z.array(Mode).optional(),
});

export const DialogOption = z.object({
  label: z.string(),
  description: z.string().optional(),
  /** `grant` lasts, as trusting a folder does. `other` is an option whose effect is not known. */
  meaning: z.enum(["allow", "always", "grant", "deny", "pick", "other"]),
});
export type DialogOption = z.infer<typeof DialogOption>;

const Message = z.string().trim().max(MAX_MESSAGE_CHARACTERS);

/**
 * A permission takes `allow`, `always` or `deny`. A question takes `answers`, or `deny`. `message` goes
 * with `deny`. A plan takes `allow`, perhaps with a `mode`, or `deny`, and with either a `message`.
 * A form takes `values`, or `deny`. A dialog takes the label of an `option`.
 * A gate takes the label of an `option`, and with any of them a `message` and `files`.
 * A reply takes a `message`, which is sent as the next prompt, or `dismiss`.
 */
export const Answer = z.object({
  decision: z.enum(["allow", "always", "deny", "dismiss"]).optional(),
  message: Message.optional(),
  /** One for each question, in order: the labels picked, and any text typed. */
  answers: z
    .array(z.object({ picked: z.array(z.string()).default([]), text: Message.optional() }))
    .optional(),
  option: z.string().optional(),
  mode: ModeName.optional(),
  /** By the names of a form's fields. */
  values: z.record(z.string(), FormValue).optional(),
  files: Release.shape.files,
});
export type Answer = z.infer<typeof Answer>;

export const ItemStatus = z.enum(["pending", "answered", "answered-elsewhere", "gone"]);
export type ItemStatus = z.infer<typeof ItemStatus>;

export const Outcome = z.object({
  answer: Answer,
  deviceId: z.string(),
  deviceName: z.string(),
  /** `unconfirmed`: it was sent, and no sign came that it was taken. */
  delivery: z.enum(["sending", "taken", "unconfirmed"]),
});
export type Outcome = z.infer<typeof Outcome>;

/** How an answer gets there. `screen` carries no text; `none` means "open the terminal". */
export const AnswerPath = z.enum(["direct", "screen", "none"]);
export type AnswerPath = z.infer<typeof AnswerPath>;

const Base = z.object({
  id: OwnedId,
  sessionId: OwnedId.nullable(),
  /** One line that is safe to show anywhere, such as "Bash: npm test". */
  title: z.string(),
  status: ItemStatus,
  path: AnswerPath,
  createdAt: Instant,
  endedAt: Instant.nullable(),
  /** Set while `status` is `answered`. */
  outcome: Outcome.nullable(),
  machine: Owner.optional(),
  stale: Stale,
});

export const Item = z.discriminatedUnion("kind", [
  Base.extend({ kind: z.literal("permission"), detail: PermissionDetail }),
  Base.extend({ kind: z.literal("question"), detail: z.object({ questions: z.array(Question) }) }),
  Base.extend({ kind: z.literal("plan"), detail: PlanDetail }),
  Base.extend({ kind: z.literal("form"), detail: FormDetail }),
  Base.extend({
    kind: z.literal("dialog"),
    detail: z.object({ text: z.string(), options: z.array(DialogOption) }),
  }),
  Base.extend({ kind: z.literal("reply"), detail: ReplyDetail }),
  Base.extend({
    kind: z.literal("gate"),
    detail: z.object({
      loopId: OwnedId,
      repo: z.string(),
      ticket: z.string().nullable(),
      round: z.number().int(),
      gate: Gate,
    }),
  }),
]);
export type Item = z.infer<typeof Item>;
export type ItemOf<Kind extends Item["kind"]> = Extract<Item, { kind: Kind }>;

/** What a card shows, apart from its life in the inbox. */
export type Card = { [Kind in Item["kind"]]: Pick<ItemOf<Kind>, "kind" | "title" | "detail"> }[Item["kind"]];

/** The prompt of a request's turn, and the agent's last words before it. Null where none was found. */
export const LeadUp = z.object({ prompt: z.string().nullable(), words: z.string().nullable() });
export type LeadUp = z.infer<typeof LeadUp>;

const OneItem = z.object({ item: Item });

export const INBOX_ROUTES = {
  "GET /api/inbox": {
    access: "view",
    lists: { field: "items", collection: "inbox" },
    reply: z.object({ items: z.array(Item) }),
  },
  /** Also for an item that has ended. */
  "GET /api/inbox/:id": { access: "view", reply: OneItem },
  /** It is a part of the conversation, so it needs `full`. */
  "GET /api/inbox/:id/lead-up": { access: "full", reply: LeadUp },
  /** Safe to repeat. Some answers need `full`. A 409 has `item` beside `error`. */
  "POST /api/inbox/:id/answer": {
    access: "approve",
    body: Answer.extend({
      /** The app's digest of a card that came in a link. If that is not the item's content: 409. */
      shown: z.string().max(64).optional(),
    }),
    reply: OneItem,
  },
} as const satisfies RouteTable;
