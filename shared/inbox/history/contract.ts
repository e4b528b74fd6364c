import { z } from "zod";
import { Instant, OwnedId } from "../../platform/contract.ts";
import type { RouteTable } from "../../platform/definitions.ts";
import { MAX_SEARCH_CHARACTERS } from "./limits.ts";

export const PastPrompt = z.object({
  /** The inbox item's. */
  id: OwnedId,
  title: z.string(),
  createdAt: Instant,
  waitedMs: z.number(),
  /** `other` is an answer that is neither, or one in the terminal that may have been either. */
  verdict: z.enum(["allowed", "denied", "other", "none"]),
  /** In a few words, such as "Always allowed". */
  answer: z.string(),
  /** What was typed or picked with it. */
  note: z.string(),
  /** The device's name, or the rules. */
  by: z.string().nullable(),
  byRule: z.boolean(),
  session: z.string().nullable(),
  cwd: z.string().nullable(),
});
export type PastPrompt = z.infer<typeof PastPrompt>;

export const WaitingDay = z.object({
  /** By the reader's clock, as `today` was. */
  start: z.number(),
  waitedMs: z.number(),
  prompts: z.number().int(),
  byRule: z.number().int(),
});
export type WaitingDay = z.infer<typeof WaitingDay>;

/** Months of commands are more than a screen shows, so both need `full`. */
export const HISTORY_ROUTES = {
  /** The latest to end come first. `next` is the `before` of the following page. */
  "GET /api/history": {
    access: "full",
    query: z.object({
      search: z.string().max(MAX_SEARCH_CHARACTERS).default(""),
      before: z.coerce.number().int().optional(),
    }),
    reply: z.object({ prompts: z.array(PastPrompt), next: z.number().nullable(), keptDays: z.number() }),
  },
  /** `today` is the reader's own midnight. Oldest first. */
  "GET /api/history/waiting": {
    access: "full",
    query: z.object({ today: z.coerce.number().int() }),
    reply: z.object({ days: z.array(WaitingDay) }),
  },
} as const satisfies RouteTable;
