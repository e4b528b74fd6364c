/** How long an ended session stays in the list, so that its end can be seen. */
export const ENDED_LISTED_MS = 10 * 60_000;

/** How long an ended session is remembered, for the list of recent folders. */
export const ENDED_KEPT_MS = 90 * 86_400_000;

/** Of a new session's command. A longer one belongs in a script. */
export const MAX_COMMAND_BYTES = 8 * 1024;

/** A first prompt is one argument of the agent's command, and Linux takes 128 KB for one. */
export const MAX_FIRST_PROMPT_CHARACTERS = 30_000;

/** Room for the longest name of a model, which is a cloud provider's resource name. */
export const MAX_MODEL_CHARACTERS = 200;

/**
 * Each account's session files are read every second. Past it, the account that was added first is forgotten.
 */
export const MAX_ACCOUNTS = 16;

/** How long an agent is given to exit when its session is moved into tmux. Past it, no second one is started. */
export const AGENT_EXIT_MS = 10_000;

/** How long the moved agent is given to show its prompt. Past it, the move is reported as not confirmed. */
export const AGENT_START_MS = 20_000;

export const MAX_PATH_CHARACTERS = 4096;
export const MAX_TITLE_CHARACTERS = 100;
export const MAX_RECENT_FOLDERS = 12;

/** Past it no more are started; sessions that begin elsewhere are still listed. */
export const MAX_LIVE_SESSIONS = 256;

/** Finding an agent's program can take a login shell. One that was just installed is offered after this. */
export const INSTALLED_KEPT_MS = 30_000;
