import { z } from "zod";
import { RULE_STATE } from "./inbox/rules/contract.ts";
import { LiveItem } from "./inbox/summary.ts";
import { LOOP_STATE } from "./loop/contract.ts";
import { MACHINE_STATE } from "./machines/contract.ts";
import { FORWARDING_STATE } from "./machines/forwarding/contract.ts";
import { Instant, OwnedId } from "./platform/contract.ts";
import { REPO_STATE } from "./repo/contract.ts";
import { Session } from "./sessions/contract.ts";
import { CONVERSATION_STATE } from "./sessions/conversation/contract.ts";
import { DECK_STATE } from "./sessions/workspaces/contract.ts";
import { TODO_STATE } from "./todos/contract.ts";

/** The live state. Every role may see all of it, and every member has an `id`. */
export const LinkState = z.object({
  sessions: z.array(Session),
  /** Pending items only. An item's last change carries its outcome, and then it is removed. */
  inbox: z.array(LiveItem),
  /** The sessions whose tmux server does not answer. */
  staleScreens: z.array(z.object({ id: OwnedId, since: Instant })),
  /** Has one member once another build has been installed under the running server. */
  restartDue: z.array(z.object({ id: z.literal("build") })),
  ...DECK_STATE,
  ...LOOP_STATE,
  ...TODO_STATE,
  ...CONVERSATION_STATE,
  ...REPO_STATE,
  ...RULE_STATE,
  ...FORWARDING_STATE,
  ...MACHINE_STATE,
});
export type LinkState = z.infer<typeof LinkState>;
export type Collection = keyof LinkState;
export type Member<C extends Collection> = LinkState[C][number];

/** The collections in which the home also shows the other machines' members. Their `id` is an `OwnedId`. */
export const MERGED = [
  "sessions",
  "inbox",
  "staleScreens",
  "loops",
  "todos",
  "followed",
  "repos",
  "worktreeOffers",
  "lapses",
] as const satisfies Collection[];
export type Merged = (typeof MERGED)[number];

export const isMerged = (collection: Collection): collection is Merged =>
  MERGED.some((one) => one === collection);

const Change = z.object({ seq: z.number().int(), collection: LinkState.keyof() });

export const ServerMessage = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("snapshot"),
    protocol: z.number().int(),
    /** Names the app that the server now hands out. */
    build: z.string(),
    seq: z.number().int(),
    now: Instant,
    state: LinkState,
  }),
  Change.extend({ type: z.literal("put"), value: z.looseObject({ id: z.string() }) }),
  Change.extend({ type: z.literal("remove"), id: z.string() }),
  z.object({ type: z.literal("pong"), seq: z.number().int(), now: Instant }),
]);
export type ServerMessage = z.infer<typeof ServerMessage>;
