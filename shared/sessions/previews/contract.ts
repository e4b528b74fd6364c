import { z } from "zod";
import { Done } from "../../platform/contract.ts";
import type { RouteTable } from "../../platform/definitions.ts";

const Port = z.number().int().min(1).max(65_535);

export const OfferedPort = z.object({
  port: Port,
  /** What listens there, such as `node vite`. */
  command: z.string(),
  /** Whether a link or a browser of this device's still gets in. */
  open: z.boolean(),
});
export type OfferedPort = z.infer<typeof OfferedPort>;

export const PREVIEW_ROUTES = {
  /** The ports that the session listens on just now. */
  "GET /api/sessions/:id/previews": {
    access: "full",
    reach: "handler",
    reply: z.object({ ports: z.array(OfferedPort) }),
  },
  /** `url` lets one browser in. While a tunnel is made for it, the reply is `preview_starting`: ask again. */
  "POST /api/sessions/:id/previews": {
    access: "full",
    reach: "handler",
    body: z.object({ port: Port }),
    reply: z.object({ url: z.string() }),
  },
  /** Ends the session's previews, for every device. */
  "DELETE /api/sessions/:id/previews": { access: "full", reach: "handler", reply: Done },
} as const satisfies RouteTable;
