/** Past it, further requests of that session are left to its terminal. */
export const MAX_PENDING_PER_SESSION = 64;

/** A card never shows part of a command. One that is larger is left to the terminal. */
export const MAX_DETAIL_BYTES = 2 * 1024 * 1024;

/** How long an answer waits for a sign that the agent took it, before it says "unconfirmed". */
export const CONFIRM_MS = 3000;

/** Far above what a model writes in one message. Of a longer reply, the item keeps the end. */
export const MAX_REPLY_CHARACTERS = 200_000;

/** About a screenful. Live state, and a device below `full`, get this much of a reply's end. */
export const REPLY_END_CHARACTERS = 1200;

/** A reply's title, and so its push, is this much of its end: a lock screen shows about four lines. */
export const REPLY_TITLE_CHARACTERS = 160;

/** A turn has ended once its session has stayed idle this long. A queued prompt starts well within it. */
export const TURN_SETTLE_MS = 1000;

/**
 * If someone used a session just before its turn ended, the reply waits this long. Using it again cancels the
 * reply.
 */
export const WATCH_MS = 30_000;

/** A turn that ended up to this long before the server started still gets its reply and push, once. */
export const RECENT_TURN_MS = 120_000;

/** A reply may never be answered, so it keeps a Mac awake only this long. */
export const REPLY_AWAKE_MS = 2 * 3_600_000;

/** A reply's card names this many changed files, and counts the rest. */
export const MAX_TURN_FILES = 12;

/** A page says at most this often that a person is using a session in it. */
export const ATTENTION_EVERY_MS = 1000;

/** A card has this much of the prompt, and of the agent's words, that led to its request. */
export const LEAD_UP_CHARACTERS = 1500;

/** The prompt is looked for in this many pages of the conversation, from its end. */
export const LEAD_UP_PAGES = 20;
