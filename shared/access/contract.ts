import { z } from "zod";
import { Instant } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";
import { MAX_AUDIT_PAGE } from "./limits.ts";

export const PasskeyStatus = z.object({
  enrolled: z.boolean(),
  /** The server wants one from every `full` device. */
  required: z.boolean(),
  /** How long a proof lasts. */
  minutes: z.number(),
  /** Null while no proof holds. */
  provenUntil: Instant.nullable(),
});
export type PasskeyStatus = z.infer<typeof PasskeyStatus>;

export const AuditEntry = z.object({
  id: z.number().int(),
  at: Instant,
  /** Null for the command line. */
  deviceId: z.string().nullable(),
  deviceName: z.string(),
  route: z.string(),
  action: z.string(),
  detail: z.string(),
  /** `ok`, an error's code, or `unfinished` while it runs and if the server stopped first. */
  outcome: z.string(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

/** WebAuthn's own JSON, which the browser and the verifier check. */
const Options = z.looseObject({ challenge: z.string() });
const Credential = z.looseObject({ id: z.string() });

const Lock = z.object({
  /** After an unlock, it is still true on a machine whose home is locked. */
  locked: z.boolean(),
  /** The other machines that have not confirmed the change, if there are any. */
  unaware: z.array(z.string()).optional(),
});
export type Lock = z.infer<typeof Lock>;

const audit = {
  query: z.object({
    device: z.string().optional(),
    before: z.coerce.number<number>().int().optional(),
    limit: z.coerce.number<number>().int().min(1).max(MAX_AUDIT_PAGE).default(50),
  }),
  reply: z.object({ entries: z.array(AuditEntry), more: z.boolean() }),
};

export const ACCESS_ROUTES = {
  "GET /api/passkey": { access: "full", reach: "home", passkey: false, reply: PasskeyStatus },
  /** Options for `navigator.credentials`: `create` for a device with no passkey, otherwise `get`. */
  "POST /api/passkey/challenge": {
    access: "full",
    reach: "home",
    passkey: false,
    audit: false,
    reply: Options,
  },
  /** Only for a device that has none. It also counts as a proof. */
  "POST /api/passkey": {
    access: "full",
    reach: "home",
    passkey: false,
    body: Credential,
    reply: PasskeyStatus,
  },
  /** Sets a second cookie, which lasts as long as the proof. */
  "POST /api/passkey/proof": {
    access: "full",
    reach: "home",
    passkey: false,
    body: Credential,
    reply: PasskeyStatus,
  },
  "DELETE /api/passkey": { access: "full", reach: "home", reply: PasskeyStatus },
  /** Shuts this device out too. Only the desk can unlock. */
  "POST /api/lock": { access: "full", reach: "home", reply: Lock },
  "POST /local/lock": { access: "local", reply: Lock },
  "DELETE /local/lock": { access: "local", reply: Lock },
  /** Newest first. `before` is the id of the last entry read. */
  "GET /api/audit": { access: "full", ...audit },
  "GET /local/audit": { access: "local", ...audit },
} as const satisfies RouteTable;
