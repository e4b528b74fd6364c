/** Some fifty pages. Longer text is better attached as a file. Past it: 400. */
export const MAX_PROMPT_CHARACTERS = 200_000;

/** How long a prompt's id is remembered, so that a retry does not send it again. */
export const PROMPT_REMEMBERED_MS = 7 * 24 * 60 * 60_000;

/** A few pages, which Claude Code's box takes as typing. A longer prompt reaches the model as a paste. */
export const MAX_UNFOLDED_CHARACTERS = 8000;

/** An agent shows a paste in milliseconds, and a large photo in a second or two. Past it, nothing is sent. */
export const ECHO_WITHIN_MS = 6000;

/**
 * For the agent to record a prompt. With `ECHO_WITHIN_MS`, it is under the app's own timeout. Past it: 409.
 */
export const SIGN_WITHIN_MS = 5000;

/** Each is a pty and a tmux client, and macOS has 511 ptys in all. Past it, the new socket is closed. */
export const MAX_TERMINALS_PER_DEVICE = 32;

/** A page cuts a paste into frames of this size. A larger frame closes its socket. */
export const MAX_INPUT_FRAME_BYTES = 64 * 1024;

/** Far more than a program takes as typing. Past it, the page asks for a file instead. */
export const MAX_PASTE_BYTES = 1024 * 1024;

/** Input that tmux has not read yet: a few of the largest pastes. Past it, the socket is closed. */
export const MAX_INPUT_BACKLOG_BYTES = 4 * MAX_PASTE_BYTES;

/** Above an 8K screen with a small font. A page asks for no more, and a frame that does is malformed. */
export const MAX_COLUMNS = 1000;
export const MAX_ROWS = 500;

/**
 * Under one round trip of data on a weak mobile link. Beyond it the pty is not read, so the reply
 * to Ctrl-C never waits behind a backlog, and tmux skips to the current screen.
 */
export const CREDIT_WINDOW = 16 * 1024;

/** A page acknowledges output in steps of this many bytes, and not after each echoed key. */
export const CREDIT_STEP = 1024;

/** Five times what tmux keeps by default. Older lines are left out. */
export const MAX_HISTORY_LINES = 10_000;

/** Above a 48-megapixel photo, and under Cloudflare's 100 MB. Past it: 413. */
export const MAX_UPLOAD_BYTES = 32 * 1024 * 1024;

/** All uploads together. Past it, the oldest are deleted. */
export const MAX_STORED_UPLOAD_BYTES = 1024 * 1024 * 1024;

/** Long enough to resume last week's conversation with its pictures. */
export const UPLOAD_KEPT_MS = 7 * 24 * 60 * 60_000;

/** More than a list on a phone can usefully hold. Past it: 409. */
export const MAX_SNIPPETS = 100;

/** A few pages. Past it: 400. */
export const MAX_SNIPPET_CHARACTERS = 10_000;

/** Tiles in view at once, on one page. A page asks for no more, and a frame that does is malformed. */
export const MAX_WATCHED_SCREENS = 64;
