/** How long Stop, or one step to another mode, waits for a sign that the agent took the key. */
export const STEER_CONFIRM_MS = 4000;

/** An agent tells nobody of a mode changed at the desk, so an open conversation asks this often. */
export const MODE_POLL_MS = 3000;

/** Far longer than any mode's name. Past it: 400. */
export const MAX_MODE_CHARACTERS = 64;

/** The word that is being completed. Past it: 400. */
export const MAX_COMPLETED_CHARACTERS = 500;

/** A few screenfuls. Typing on narrows them down. */
export const MAX_COMPLETIONS = 30;

/** Of the paths that match, this much is read and ranked. It bounds the work of one key. */
export const MAX_MATCHED_PATH_BYTES = 256 * 1024;

/** Listing an agent's commands starts it once, so a list is kept this long. */
export const COMMANDS_KEPT_MS = 60_000;

/** Past it, only the commands that every session has are offered. */
export const LIST_COMMANDS_MS = 8000;
