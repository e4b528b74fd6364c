import type { ErrorTable } from "../../platform/definitions.ts";

export const PREVIEW_ERRORS = {
  port_not_offered: {
    status: 409,
    message: "Nothing of this session's listens on that port. Start the dev server, then try again.",
  },
  own_port: { status: 403, message: "That port is pocketdeck's own, and is never previewed." },
  preview_starting: { status: 503, message: "The preview's address is still being made. Try again." },
  preview_ended: { status: 409, message: "The preview was ended before it opened." },
  no_preview_address: {
    status: 409,
    message:
      "A preview runs the agent's code, so it needs an address apart from pocketdeck's. Have your proxy " +
      'forward a second host name to `previewPort`, set it as `"previewUrl"` in config.json, and restart.',
  },
} as const satisfies ErrorTable;
