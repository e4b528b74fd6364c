import type { ErrorTable } from "../core/definitions.ts";

export const HOOK_ERRORS = {
  bad_settings: {
    status: 422,
    message: "Claude Code's settings do not parse, and were left alone. Fix them and try again.",
  },
} as const satisfies ErrorTable;
