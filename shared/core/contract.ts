import { z } from "zod";
import type { RouteTable } from "./definitions.ts";

export const Done = z.object({ ok: z.literal(true) });

/** Milliseconds since 1970, by the server's clock. */
export const Instant = z.number();

export const CORE_ROUTES = {
  "GET /api/health": {
    access: "open",
    whileLocked: true,
    reply: z.object({ ok: z.literal(true), version: z.string() }),
  },
  "GET /api/link": { access: "view", socket: true, passkey: false, audit: false },
} as const satisfies RouteTable;
