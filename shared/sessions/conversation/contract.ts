import { z } from "zod";
import { Hunk, Instant, OwnedId } from "../../platform/contract.ts";
import type { RouteTable } from "../../platform/definitions.ts";
import { Session } from "../contract.ts";
import { MAX_SEARCH_CHARACTERS } from "./limits.ts";

export const Excerpt = z.object({
  text: z.string(),
  /** How many characters were left off its end. */
  cut: z.number().int(),
});
export type Excerpt = z.infer<typeof Excerpt>;

/** What a call does. `path` is the file that it reads or writes. */
export const CallAct = z.object({
  type: z.enum(["read", "write", "search", "command", "test", "fetch", "subagent", "other"]),
  path: z.string().optional(),
});
export type CallAct = z.infer<typeof CallAct>;

const FileDiff = z.object({ path: z.string(), hunks: z.array(Hunk), cutLines: z.number().int() });
export type FileDiff = z.infer<typeof FileDiff>;

export const Content = z.discriminatedUnion("kind", [
  Excerpt.extend({ kind: z.enum(["prompt", "reply", "thinking"]) }),
  /** Something that happened to the conversation. Any text is folded under the title, unless `open`. */
  Excerpt.extend({
    kind: z.literal("note"),
    title: z.string(),
    failed: z.boolean(),
    open: z.boolean().optional(),
  }),
  /** The text is the call's input. A question or a plan has no `act`. */
  Excerpt.extend({
    kind: z.literal("call"),
    callId: z.string(),
    title: z.string(),
    subagent: z.boolean(),
    act: CallAct.optional(),
  }),
  Excerpt.extend({
    kind: z.literal("result"),
    callId: z.string(),
    failed: z.boolean(),
    diff: FileDiff.nullable(),
  }),
  /** One that the person `sent`, or else one that a call returned. `index` counts its record's pictures. */
  z.object({ kind: z.literal("picture"), index: z.number().int(), sent: z.boolean() }),
  /** What lies between the offset `from` and this entry was taken back. */
  z.object({ kind: z.literal("rewind"), from: z.number().int() }),
]);
export type Content = z.infer<typeof Content>;

export const Entry = z.intersection(
  Content,
  /** `offset` is where its record starts in the transcript. */
  z.object({ offset: z.number().int(), at: Instant.nullable() }),
);
export type Entry = z.infer<typeof Entry>;
export type EntryOf<Kind extends Entry["kind"]> = Entry & { kind: Kind };

/** The entries between two byte offsets of a transcript, oldest first. */
export const Stretch = z.object({
  /** Offsets hold only within one transcript. /clear starts another. Null before there is one. */
  transcript: z.string().nullable(),
  entries: z.array(Entry),
  start: z.number().int(),
  end: z.number().int(),
  /** The page stopped short of the transcript's end, in the direction of reading. */
  more: z.boolean(),
});
export type Stretch = z.infer<typeof Stretch>;

export const RunningTool = z.object({
  id: z.string(),
  title: z.string(),
  since: Instant,
  subagent: z.object({ id: z.string(), type: z.string() }).nullable(),
});
export type RunningTool = z.infer<typeof RunningTool>;

/** How much of the account's allowance for a window of time was used, when the session last heard. */
export const RateLimit = z.object({
  windowMinutes: z.number().nullable(),
  usedPercent: z.number(),
  resetsAt: Instant.nullable(),
});
export type RateLimit = z.infer<typeof RateLimit>;

/** Each is null where the agent has not told it. */
export const Latest = z.object({
  reply: Excerpt.nullable(),
  model: z.string().nullable(),
  contextTokens: z.number().nullable(),
  contextLimit: z.number().nullable(),
  costUsd: z.number().nullable(),
  limits: z.array(RateLimit),
});
export type Latest = z.infer<typeof Latest>;

/** What only the status line is told while a session runs. */
export type Usage = Pick<Latest, "costUsd" | "contextLimit">;

export const McpServer = z.object({
  name: z.string(),
  state: z.enum(["connected", "failed", "needs-login", "other"]),
  /** The agent's own words. */
  detail: z.string(),
});
export type McpServer = z.infer<typeof McpServer>;

export const PastConversation = z.object({
  id: OwnedId,
  title: z.string(),
  cwd: z.string(),
  /** As a session's. */
  agentMark: z.string().nullable(),
  updatedAt: Instant,
  /** The live session that has it open, if one does. */
  sessionId: OwnedId.nullable(),
});
export type PastConversation = z.infer<typeof PastConversation>;

export const CONVERSATION_STATE = {
  /** Sessions that a page is reading. A new revision means "ask again"; the text stays off the link. */
  followed: z.array(z.object({ id: OwnedId, revision: z.number().int() })),
};

const Offset = z.coerce.number().int().min(0);

export const CONVERSATION_ROUTES = {
  /** The newest page, or the one next to an offset. It holds what was read from files, so it needs `full`. */
  "GET /api/sessions/:id/conversation": {
    access: "full",
    query: z
      .object({
        before: Offset.optional(),
        after: Offset.optional(),
        /** The id of the call that started a subagent, to read that one's conversation. */
        subagent: z.string().max(128).optional(),
      })
      .refine(({ before, after }) => before === undefined || after === undefined, "give before or after"),
    /** `queued`: prompts that the agent has taken during this turn, and not yet read. */
    reply: Stretch.extend({ queued: z.array(Excerpt) }),
  },
  /** The bytes of a `picture` entry. `transcript` is as its page gave it. */
  "GET /api/sessions/:id/conversation/picture": {
    access: "full",
    query: z.object({
      transcript: z.string().max(256),
      subagent: z.string().max(128).optional(),
      offset: Offset,
      index: Offset,
      size: z.enum(["small", "whole"]),
    }),
  },
  /** No more than the session's screen shows. */
  "GET /api/sessions/:id/activity": {
    access: "view",
    /** `costCommand` has the agent tell its cost while it runs. Null for one that never tells it. */
    reply: Latest.extend({ tools: z.array(RunningTool), costCommand: z.string().nullable() }),
  },
  /** A copy of the status line's input. */
  "POST /local/status-line": { access: "local", audit: false },
  /** Starts each MCP server once, to see whether it answers. */
  "POST /api/sessions/:id/mcp-check": { access: "full", reply: z.object({ servers: z.array(McpServer) }) },
  /** Newest first. `next` is the `before` of the following page. Every word of `search` must be found. */
  "GET /api/conversations": {
    access: "full",
    query: z.object({
      before: z.coerce.number().optional(),
      search: z.string().max(MAX_SEARCH_CHARACTERS).optional(),
    }),
    reply: z.object({ conversations: z.array(PastConversation), next: z.number().nullable() }),
  },
  /** Safe to repeat: a conversation that is already open gives its session. */
  "POST /api/conversations/:id/resume": { access: "full", reply: z.object({ session: Session }) },
} as const satisfies RouteTable;
