import type { ErrorTable } from "../core/definitions.ts";

export const PUSH_ERRORS = {
  unknown_push_host: {
    status: 400,
    message: "That push service is not known. Add its host to POCKETDECK_PUSH_HOSTS.",
  },
  not_subscribed: { status: 409, message: "Turn notifications on for this device first." },
} as const satisfies ErrorTable;
