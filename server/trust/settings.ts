import { z } from "zod";
import { MAX_PROOF_MINUTES } from "../../shared/trust/limits.ts";

/** Keys of config.json. */
export const TRUST_SETTINGS = {
  /** How long one use of a passkey unlocks its device for. */
  passkeyMinutes: z.number().positive().max(MAX_PROOF_MINUTES).default(15),
  /** Makes every `full` device add a passkey before it does what only `full` may. */
  requirePasskey: z.boolean().default(false),
};
