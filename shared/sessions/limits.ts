/** How long an ended session stays in the list, so that its end can be seen. */
export const ENDED_LISTED_MS = 10 * 60_000;

/** How long an ended session is remembered, for the list of recent folders. */
export const ENDED_KEPT_MS = 90 * 86_400_000;

/** tmux refuses a command line past 16 KB. */
export const MAX_COMMAND_BYTES = 8 * 1024;

export const MAX_PATH_CHARACTERS = 4096;
export const MAX_TITLE_CHARACTERS = 100;
export const MAX_RECENT_FOLDERS = 12;

/** Past it no more are started; sessions that begin elsewhere are still listed. */
export const MAX_LIVE_SESSIONS = 256;
