/** A reason, a note or a typed answer. Past it: 400. */
export const MAX_MESSAGE_CHARACTERS = 20_000;

/** Past it, further prompts of that session are left to its terminal. */
export const MAX_PENDING_PER_SESSION = 64;

/** A card never shows part of a command. One that is larger is left to the terminal. */
export const MAX_DETAIL_BYTES = 2 * 1024 * 1024;

/** How long an answer waits for a sign that Claude Code took it, before it says "unconfirmed". */
export const CONFIRM_MS = 3000;
