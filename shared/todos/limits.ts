/** A long plan has a few dozen steps. The command refuses more; of a tool's list, the rest is only counted. */
export const MAX_TODOS = 200;

/** A step is a line or two. The command refuses a longer one; a tool's is cut. */
export const MAX_TODO_CHARACTERS = 500;

/** Twice the live sessions that there can be. Past it, no new list is begun. */
export const MAX_TODO_LISTS = 512;

/** A name is a few words, on one line of a sidebar. */
export const MAX_LIST_NAME_CHARACTERS = 100;

/** `todo prune` removes a dead session's list once it is this old: a night away from the desk. */
export const DEFAULT_PRUNE_HOURS = 12;

/** How long the list of an ended session is kept, hidden, for `claude --resume`. */
export const RESUMABLE_MS = 7 * 86_400_000;

/** A writer holds the lock for a few milliseconds. One that holds it for this long is suspended. */
export const TODO_LOCK_WAIT_MS = 10_000;

/**
 * The mirror waits for a quiet spell, so that a burst is one write, but never longer than
 * `MIRROR_MAX_WAIT_MS`.
 */
export const MIRROR_QUIET_MS = 1000;
export const MIRROR_MAX_WAIT_MS = 10_000;

/** The wait after a failure starts at `MIRROR_FIRST_RETRY_MS`, and doubles up to `MIRROR_MAX_RETRY_MS`. */
export const MIRROR_FIRST_RETRY_MS = 2000;
export const MIRROR_MAX_RETRY_MS = 120_000;

/** Above the two minutes of an Apple event, during which macOS may be asking for the permission. */
export const OSASCRIPT_TIMEOUT_MS = 130_000;

/** Each is a few slow Apple events, and all must fit in one run's time. More take more runs. */
export const MAX_CHANGES_PER_OSASCRIPT = 50;

/** Of the changes in one run, well within what a command line holds. More take more runs. */
export const MAX_OSASCRIPT_ARGUMENT_BYTES = 96 * 1024;

/** For one request. A small server takes a few seconds over a list of thousands. */
export const CALDAV_TIMEOUT_MS = 20_000;

/** How long `pocketdeck todo` waits for a hook's payload on standard input. A real one is there at once. */
export const HOOK_PAYLOAD_WAIT_MS = 1000;

/** The list that todos are mirrored to, unless a setting names another. */
export const DEFAULT_LIST_NAME = "Claude Code";
