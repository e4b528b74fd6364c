import type { ErrorTable } from "../platform/definitions.ts";

export const ACCESS_ERRORS = {
  locked: { status: 423, message: "pocketdeck is locked. Run `pocketdeck unlock` at the desk." },
  lock_unconfirmed: {
    status: 503,
    message: "Not confirmed: a server is still running, and does not answer. End it, and try again.",
  },
  passkey_needed: { status: 403, message: "This needs your passkey. Confirm with it, and try again." },
  passkey_refused: { status: 403, message: "The passkey was not accepted. Try again." },
  passkey_missing: { status: 409, message: "This device has no passkey. Add one in Settings." },
  passkey_exists: { status: 409, message: "This device has a passkey already. Remove that one first." },
  passkey_needs_name: {
    status: 400,
    message: "A passkey cannot belong to a numeric address. Open pocketdeck at localhost, or by its tunnel.",
  },
} as const satisfies ErrorTable;
