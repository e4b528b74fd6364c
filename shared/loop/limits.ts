/** A ticket, or one text of a role's result. Many pages; past it the text is refused. */
export const MAX_DOCUMENT_CHARACTERS = 100_000;

/** A ticket of the longest length, in any script, with JSON's escapes. */
export const MAX_TICKET_BYTES = 8 * MAX_DOCUMENT_CHARACTERS;

/** The baton, the config, a prompt or a document. A larger one stops the loop, and is named. */
export const MAX_BUS_FILE_BYTES = 8 * 1024 * 1024;

/**
 * All the raw data of one report, which is copied into the round. Past it, the implementer is asked again.
 */
export const MAX_RAW_DATA_BYTES = 100 * 1024 * 1024;

/** One photo or log from a person: twice the largest photo that a phone takes. */
export const MAX_ATTACHMENT_BYTES = 50 * 1024 * 1024;

/** Files with one answer, options of one gate, or data files behind one figure. */
export const MAX_LIST_LENGTH = 20;

/** Figures or criteria of one result. */
export const MAX_FIGURES = 100;

/** Each loop costs a watched file. Past it, a new one is refused. */
export const MAX_LOOPS = 100;

/** How often the baton file is looked at: a hand edit must start the next role within a second. */
export const BATON_POLL_MS = 200;

/** How often a git lock is looked at again, and a running role's output is fetched. */
export const RECHECK_MS = 500;

/** How often `kill -0` checks on a process that the loop waits for. It costs next to nothing. */
export const PROCESS_POLL_MS = 200;

/** `kill -0` also succeeds for a zombie or a reused pid, so the process table is read this often too. */
export const PROCESS_RECHECK_MS = 10_000;

/** git holds a lock for moments. One that is older was left behind, or is someone's open editor. */
export const STALE_LOCK_MS = 10_000;

/** The first rest after a rate limit that names no end. It doubles while the limit lasts. */
export const RATE_LIMIT_REST_MS = 2 * 60_000;

/** The longest such rest, so that a limit that has passed is noticed within the hour. */
export const MAX_RATE_LIMIT_REST_MS = 60 * 60_000;

/** A rate limit that ends sooner is not taken as a sign that the usage window is spent. */
export const PASSING_LIMIT_MS = 5 * 60_000;

/** A halt is an inbox item once it has lasted this long: an editor may be half way through a save. */
export const HALT_GRACE_MS = 2000;

/** How often a halted loop looks whether the cause has gone. */
export const HALT_RECHECK_MS = 5000;

/** How often the loop's page reads its files again, which a person may edit at any time. */
export const PAGE_REFRESH_MS = 3000;

/** Files that a message names. The rest are counted. */
export const MAX_NAMED_FILES = 5;

/** How much of a role's output is read at once. A longer line is left out. */
export const OUTPUT_PAGE_BYTES = 4 * 1024 * 1024;

/** One entry of a role's output, as it is shown. */
export const MAX_ENTRY_CHARACTERS = 2000;

/** The newest entries of a run that the app keeps on the page. `loop log` prints them all. */
export const MAX_SHOWN_ENTRIES = 1000;

/** A role's raw output is deleted after this. Its row in the ledger stays. */
export const OUTPUT_LIFETIME_MS = 30 * 86_400_000;

/** A run's row in the ledger is deleted after this. A usage limit learnt from that run is then forgotten. */
export const LEDGER_LIFETIME_MS = 180 * 86_400_000;

/** The newest runs and windows that a report lists. */
export const MAX_LISTED_RUNS = 200;
export const MAX_LISTED_WINDOWS = 14;

/**
 * How much of the diff a gate shows when it asks whether an edit was yours. All of it is in `_bus/set-aside`.
 */
export const MAX_SHOWN_EDIT_CHARACTERS = 20_000;
