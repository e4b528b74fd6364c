/** Far more than anyone reads. Past it, a list says that it was cut. */
export const MAX_LISTED_FILES = 2000;
export const MAX_LISTED_COMMITS = 500;
export const MAX_FOLDER_ENTRIES = 5000;

/** When not all changes fit, a new folder with more than this is shown as one row. */
export const MAX_ROWS_PER_NEW_FOLDER = 200;

/** How much of a list from git is read. Parsing this much blocks the server for a few milliseconds. */
export const MAX_LISTING_BYTES = 1024 * 1024;

/** The names for quick open, about 300,000 of them. They pass through the server unparsed. */
export const MAX_NAMES_BYTES = 16 * 1024 * 1024;

/** A few screens. It is fetched first, so that a huge diff paints as soon as a small one. */
export const FIRST_DIFF_BYTES = 24 * 1024;

/** About 150,000 lines. Past it, the diff says that it was cut. */
export const MAX_DIFF_BYTES = 8 * 1024 * 1024;

/** Past it, a file opens read-only, with its beginning shown. */
export const MAX_EDIT_BYTES = 2 * 1024 * 1024;

export const MAX_IMAGE_BYTES = 20 * 1024 * 1024;

/** GitHub's own limits. */
export const MAX_PR_TITLE_CHARACTERS = 256;
export const MAX_PR_BODY_CHARACTERS = 65_536;

/** It goes to git as one argument, and Linux takes 128 KB in one. */
export const MAX_COMMIT_MESSAGE_CHARACTERS = 30_000;
export const MAX_BRANCH_CHARACTERS = 200;

/** Limits on review comments, chosen so that all of them together fit in one prompt. */
export const MAX_COMMENT_CHARACTERS = 2000;
export const MAX_COMMENTS = 60;
export const MAX_QUOTED_CHARACTERS = 120;

/** The end of a failing hook's output is kept, since that is where the verdict is. */
export const MAX_OUTPUT_BYTES = 32 * 1024;

/** Under the app's own wait for a reply. Past it, git or gh is stopped. */
export const READ_TIMEOUT_MS = 12_000;

/** A commit or push hook may run a whole test suite. Past it, git is stopped. */
export const WRITE_TIMEOUT_MS = 10 * 60_000;

/** How long a request waits for its job before it answers "still running". Tunnels drop silent requests. */
export const JOB_WAIT_MS = 8000;

/** How long a finished job's result is kept, for a phone that lost the reply. */
export const JOB_KEPT_MS = 10 * 60_000;

/** How often an open panel asks for the changes. Pages that ask within this time share one run of git. */
export const CHANGES_POLL_MS = 2000;

/** However many sessions and pages there are, known pull requests are looked up at most this often. */
export const PR_POLL_MS = 10_000;

/** A pull request with no check running is looked up again after this long. */
export const PR_SETTLED_MS = 60_000;

/** gh usually answers within this. Past it, a review starts from the default branch. */
export const PR_BASE_WAIT_MS = 2000;
