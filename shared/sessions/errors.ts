import type { ErrorTable } from "../core/definitions.ts";

export const SESSION_ERRORS = {
  unknown_session: { status: 404, message: "There is no such session. See `pocketdeck ls`." },
  ambiguous_session: { status: 400, message: "Several sessions fit. Give more of the id." },
  bad_folder: { status: 400, message: "That folder does not exist. Check the path." },
  command_missing: { status: 400, message: "That command was not found. Check its name." },
  no_terminal: { status: 409, message: "This session has no tmux pane, so it has no terminal here." },
  too_many_sessions: { status: 429, message: "Too many sessions are running. End some first." },
} as const satisfies ErrorTable;
