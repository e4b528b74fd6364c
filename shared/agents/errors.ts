import type { ErrorTable } from "../platform/definitions.ts";

export const HOOK_ERRORS = {
  bad_settings: {
    status: 422,
    message: "Claude Code's settings do not parse, and were left alone. Fix them and try again.",
  },
  claude_too_old: { status: 422, message: "This Claude Code is too old. Run `claude update`." },
  agent_unreachable: {
    status: 503,
    message: "The agent does not answer just now. Try again in a moment, or use its terminal.",
  },
  agent_refused: { status: 409, message: "The agent refused that." },
  curl_missing: {
    status: 503,
    message:
      "curl was not found, and the hooks need it. Install it with `brew install curl` or `apt install curl`.",
  },
} as const satisfies ErrorTable;
