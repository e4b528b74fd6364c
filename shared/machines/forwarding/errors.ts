import type { ErrorTable } from "../../platform/definitions.ts";

export const FORWARDING_ERRORS = {
  machine_dropped: {
    status: 504,
    message:
      "The link to that machine dropped before it replied. This took effect once or not at all, and is not sent again.",
  },
  machine_late: {
    status: 504,
    message: "This took too long to reach that machine, so nothing was done. Try again.",
  },
  machine_locked: { status: 423, message: "That machine is locked. Run `pocketdeck unlock` on it." },
  machine_bad_reply: {
    status: 502,
    message: "That machine sent what pocketdeck cannot accept. Run `pocketdeck doctor` on it.",
  },
} as const satisfies ErrorTable;
