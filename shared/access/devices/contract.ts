import { z } from "zod";
import { Done, Instant } from "../../platform/contract.ts";
import type { RouteTable } from "../../platform/definitions.ts";
import { ROLES } from "../../platform/roles.ts";
import { MAX_DEVICE_NAME_CHARACTERS } from "./limits.ts";

export const Device = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  createdAt: Instant,
  lastSeenAt: Instant,
});
export type Device = z.infer<typeof Device>;

export const Invitation = z.object({
  /** For asking what became of it. It pairs nothing. */
  id: z.string(),
  code: z.string(),
  /** `<address>/pair#<code>`: a fragment reaches no server, proxy or link preview. */
  url: z.string(),
  expiresAt: Instant,
  /** No code works until `pocketdeck unlock`. */
  locked: z.boolean(),
});
export type Invitation = z.infer<typeof Invitation>;

const Name = z.string().trim().normalize().min(1).max(MAX_DEVICE_NAME_CHARACTERS);
const OneDevice = z.object({ device: Device });

const invite = { body: z.object({ role: z.enum(ROLES).default("full") }), reply: Invitation };
const list = { reply: z.object({ devices: z.array(Device) }) };
const rename = { body: z.object({ name: Name }), reply: OneDevice };

export const DEVICE_ROUTES = {
  "POST /api/pair": {
    access: "open",
    body: z.object({ code: z.string().max(100), name: Name.default("Unnamed device") }),
    reply: OneDevice,
  },
  /** `provenForMs`: how much longer its passkey's proof lasts. Null for a device that needs none. */
  "GET /api/me": {
    access: "view",
    reach: "home",
    passkey: false,
    reply: OneDevice.extend({ provenForMs: z.number().nullable() }),
  },
  "DELETE /api/me": { access: "view", reach: "home", reply: Done },
  "POST /api/invitations": { access: "full", reach: "home", ...invite },
  /** `gone`: it has expired, or a lock or a restart has withdrawn it. */
  "GET /api/invitations/:id": {
    access: "full",
    reach: "home",
    passkey: false,
    reply: z.object({ state: z.enum(["open", "used", "gone"]) }),
  },
  "GET /api/devices": { access: "full", reach: "home", passkey: false, ...list },
  "PATCH /api/devices/:id": { access: "full", reach: "home", ...rename },
  "DELETE /api/devices/:id": { access: "full", reach: "home", reply: Done },
  "POST /local/invitations": { access: "local", ...invite },
  "GET /local/devices": { access: "local", ...list },
  "PATCH /local/devices/:id": { access: "local", ...rename },
  "DELETE /local/devices/:id": { access: "local", reply: Done },
} as const satisfies RouteTable;
