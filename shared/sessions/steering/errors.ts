import type { ErrorTable } from "../../platform/definitions.ts";

export const STEERING_ERRORS = {
  stop_unconfirmed: { status: 409, message: "No sign came that the turn stopped. Look at the terminal." },
  unknown_mode: { status: 400, message: "There is no such mode." },
  mode_unavailable: { status: 409, message: "This session does not offer that mode." },
  mode_unconfirmed: { status: 409, message: "No sign came that the mode changed. Look at the terminal." },
  mode_out_of_reach: {
    status: 409,
    message: "The mode changes only at the prompt. Answer what the session is asking, then try again.",
  },
} as const satisfies ErrorTable;
