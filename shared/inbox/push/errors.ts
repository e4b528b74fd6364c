import type { ErrorTable } from "../../platform/definitions.ts";

export const PUSH_ERRORS = {
  unknown_push_host: {
    status: 400,
    message: "That push service is not known. Add its host to POCKETDECK_PUSH_HOSTS.",
  },
  too_many_tests: { status: 429, message: "Tests are still on their way. Wait for them first." },
  not_subscribed: { status: 409, message: "Turn notifications on for this device first." },
} as const satisfies ErrorTable;
