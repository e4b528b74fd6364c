import { z } from "zod";
import type { RouteTable } from "../platform/definitions.ts";

export const TunnelKind = z.enum(["none", "quick", "named", "tailscale", "funnel"]);
export type TunnelKind = z.infer<typeof TunnelKind>;

export const TunnelStatus = z.object({
  kind: TunnelKind,
  state: z.enum(["off", "starting", "up", "down", "missing"]),
  /** Where other devices reach this server, if they can. */
  url: z.string().nullable(),
  /** What is wrong and how to fix it. */
  problem: z.string().nullable(),
});
export type TunnelStatus = z.infer<typeof TunnelStatus>;

export const TUNNEL_ROUTES = {
  "GET /api/tunnel": { access: "view", reach: "home", reply: TunnelStatus },
  "GET /local/tunnel": { access: "local", reply: TunnelStatus },
} as const satisfies RouteTable;
