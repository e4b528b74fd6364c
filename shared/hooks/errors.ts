import type { ErrorTable } from "../core/definitions.ts";

export const HOOK_ERRORS = {
  bad_settings: {
    status: 422,
    message: "Claude Code's settings do not parse, and were left alone. Fix them and try again.",
  },
  claude_too_old: { status: 422, message: "This Claude Code is too old. Run `claude update`." },
} as const satisfies ErrorTable;
