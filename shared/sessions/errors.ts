import type { ErrorTable } from "../platform/definitions.ts";

export const SESSION_ERRORS = {
  unknown_session: { status: 404, message: "There is no such session. See `pocketdeck ls`." },
  ambiguous_session: { status: 400, message: "Several sessions fit. Give more of the id." },
  bad_folder: { status: 400, message: "That folder does not exist. Check the path." },
  command_missing: { status: 400, message: "That command was not found. Check its name." },
  no_terminal: { status: 409, message: "This session has no tmux pane, so it has no terminal here." },
  unknown_account: {
    status: 400,
    message: "There is no such account. Run `pocketdeck hooks install` under it.",
  },
  agent_cannot: { status: 409, message: "This session's agent cannot do that from here." },
  cannot_continue: { status: 409, message: "This session cannot be moved into tmux now." },
  continue_unconfirmed: {
    status: 409,
    message: "The session is in tmux now, but its agent is not at its prompt yet. Look at its terminal.",
  },
  too_many_sessions: { status: 429, message: "Too many sessions are running. End some first." },
} as const satisfies ErrorTable;
