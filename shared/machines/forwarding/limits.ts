/** One session, item, todo list or loop of another machine. Past it, that machine's state is refused. */
export const MAX_FAR_MEMBER_BYTES = 1024 * 1024;

/** All the live state of one machine, which every page holds. Past it, that machine's state is refused. */
export const MAX_FAR_STATE_BYTES = 4 * 1024 * 1024;

/** Sessions, items and all else of one machine's live state. Past it, that machine's state is refused. */
export const MAX_FAR_MEMBERS = 5000;

/** An id that another machine sends. Past it, the message is refused. */
export const MAX_FAR_ID_CHARACTERS = 256;

/** Changes that the home reads from one machine in a second. More wait their turn. */
export const MAX_FAR_CHANGES_PER_SECOND = 1000;

/** The same for their size, each second. */
export const MAX_FAR_CHANGE_BYTES = 1024 * 1024;

/** A machine's JSON reply to one call: several of the largest cards. Past it: 502. */
export const MAX_FAR_JSON_BYTES = 16 * 1024 * 1024;

/** A file, picture or diff from another machine. It is above each route's own limit. Past it: 502. */
export const MAX_FAR_FILE_BYTES = 64 * 1024 * 1024;

/** One message of another machine's terminal or glance. Past it, that socket is closed. */
export const MAX_FAR_FRAME_BYTES = 1024 * 1024;

/** One screen of another machine's session in the glance, with its colours. A larger one is not shown. */
export const MAX_FAR_SCREEN_BYTES = 512 * 1024;

/**
 * A write that takes longer to reach its machine is refused there, so that one which froze or slept does not
 * act on an old answer. A large body gets more time.
 */
export const FAR_WRITE_FRESH_MS = 8000;

/** A machine that is up and does not reply to a call for this long counts as having dropped it: 504. */
export const FAR_CALL_MS = 120_000;

/** How long a list of all machines' items waits for the large cards of one. Past it, they are left out. */
export const FAR_LIST_MS = 2000;

/** A machine's times are shifted to the home's clock when the two differ by more than this. */
export const CLOCK_TOLERANCE_MS = 2000;
