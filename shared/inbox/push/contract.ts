import { z } from "zod";
import { Done, Instant } from "../../platform/contract.ts";
import type { RouteTable } from "../../platform/definitions.ts";

export const PushSubscription = z.object({
  endpoint: z.url().max(2048),
  keys: z.object({ p256dh: z.string().max(128), auth: z.string().max(64) }),
});
export type PushSubscription = z.infer<typeof PushSubscription>;

export const PushPreferences = z.object({
  /** Requests and gates. */
  waiting: z.boolean(),
  /** Replies. */
  finished: z.boolean(),
  error: z.boolean(),
  /** Keeps commands, titles and folders off the lock screen. */
  hideDetails: z.boolean(),
});
export type PushPreferences = z.infer<typeof PushPreferences>;

export const PushAttempt = z.object({
  id: z.number().int(),
  at: Instant,
  title: z.string(),
  outcome: z.enum(["sent", "retrying", "failed", "dropped", "skipped"]),
  /** Why, in a sentence for the person. */
  explanation: z.string(),
});
export type PushAttempt = z.infer<typeof PushAttempt>;

export const PushStatus = z.object({
  publicKey: z.string(),
  /** The endpoint that the server holds for this device. */
  endpoint: z.string().nullable(),
  preferences: PushPreferences,
  /** Newest first. */
  attempts: z.array(PushAttempt),
});
export type PushStatus = z.infer<typeof PushStatus>;

/** Declarative Web Push. Browsers without it hand the same JSON to the service worker. */
export const PushPayload = z.object({
  web_push: z.literal(8030),
  notification: z.object({
    title: z.string(),
    body: z.string(),
    /** Absolute; for an item, `<address>/inbox/<id>`, with its card in the fragment. */
    navigate: z.url(),
    tag: z.string(),
    app_badge: z.number().int(),
  }),
  app_badge: z.number().int(),
});
export type PushPayload = z.infer<typeof PushPayload>;

export const PUSH_ROUTES = {
  "GET /api/push": { access: "view", reach: "home", reply: PushStatus },
  "POST /api/push/subscription": { access: "view", reach: "home", body: PushSubscription, reply: Done },
  "DELETE /api/push/subscription": { access: "view", reach: "home", reply: Done },
  "PATCH /api/push/preferences": {
    access: "view",
    reach: "home",
    audit: false,
    body: PushPreferences.partial(),
    reply: PushStatus,
  },
  "POST /api/push/test": { access: "view", reach: "home", audit: false, reply: PushStatus },
} as const satisfies RouteTable;
