import type { ErrorTable } from "../../platform/definitions.ts";

export const DEVICE_ERRORS = {
  wrong_code: {
    status: 401,
    message: "That code is wrong, used or expired. Run `pocketdeck pair` for a new one.",
  },
  too_many_codes: { status: 429, message: "Too many wrong codes. Wait a minute and try again." },
  unknown_device: { status: 404, message: "There is no such device. See `pocketdeck devices`." },
} as const satisfies ErrorTable;
