/** With someone at the desk, an item pushes only if it is still pending after this long. */
export const DESK_DELAY_MS = 30_000;

/** A request's push waits this long, since another hook may answer it first. */
export const OTHER_HOOKS_MS = 450;

/**
 * If a request may have been answered already, its push waits this long, by when the server has checked the
 * session.
 */
export const SETTLE_MS = 1500;

/** Replies that come within this long of the first are one push. */
export const GATHER_REPLIES_MS = 1000;

/** While a reply that was just pushed is unanswered, further ones are gathered for this long. */
export const QUIET_AFTER_REPLY_MS = 10_000;

/** The waits before each retry. When they are spent, the attempt has failed. */
export const RETRY_DELAYS_MS = [1000, 5000, 20_000, 60_000, 300_000];

/** A longer `Retry-After` is cut to this. */
export const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** Apple's limit on a payload before encryption. Longer text is cut between characters. */
export const MAX_PAYLOAD_BYTES = 3993;

/** A card's JSON before it is deflated into a push. Of a larger card, the push has only the heading. */
export const MAX_PUSHED_CARD_BYTES = 64 * 1024;

/** How long a push service keeps a message for a phone that is off. */
export const PUSH_TTL_S = 12 * 3600;

export const SEND_TIMEOUT_MS = 10_000;
export const ATTEMPTS_KEPT_PER_DEVICE = 50;

/** Test pushes from one device at the same time. Past it: 429. */
export const MAX_TESTS_IN_FLIGHT = 3;
