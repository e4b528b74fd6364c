import { z } from "zod";
import type { RouteTable } from "./definitions.ts";

export const Done = z.object({ ok: z.literal(true) });

/** Milliseconds since 1970, by the server's clock. */
export const Instant = z.number();

export const PageReport = z.discriminatedUnion("type", [
  /** From desktop pages only: true on real input, false when the page is hidden. */
  z.object({ type: z.literal("presence"), atDesk: z.boolean() }),
  /** Real input in a page that shows this session. Null when the page is hidden, or shows it no more. */
  z.object({ type: z.literal("attention"), sessionId: z.string().max(100).nullable() }),
]);
export type PageReport = z.infer<typeof PageReport>;

/** The id of a session, item, loop or the like. One of another machine starts with that machine's id and `~`. */
export const OwnedId = z.string();

/** The name of the machine that owns it. Null for the home. */
export const Owner = z.string().nullable();

/** Its machine is down or locked, so this is the last that was known. Nothing can be done with it meanwhile. */
export const Stale = z.literal(true).optional();

export const LinkRequest = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ping") }),
  ...PageReport.options,
]);
export type LinkRequest = z.infer<typeof LinkRequest>;

export const CORE_ROUTES = {
  "GET /api/health": {
    access: "open",
    whileLocked: true,
    reply: z.object({ ok: z.literal(true), version: z.string() }),
  },
  /** The live state: a snapshot, then numbered changes. Each is a `ServerMessage`. */
  "GET /api/link": { access: "view", reach: "home", socket: LinkRequest, passkey: false, audit: false },
  /** What each listener has mounted, read from its router. */
  "GET /local/routes": {
    access: "local",
    reply: z.object({ remote: z.array(z.string()), local: z.array(z.string()) }),
  },
} as const satisfies RouteTable;

export const Hunk = z.object({
  oldStart: z.number().int(),
  newStart: z.number().int(),
  /** Each starts with "+", "-", " ", or "\" for a note on the last newline. */
  lines: z.array(z.string()),
});
export type Hunk = z.infer<typeof Hunk>;
