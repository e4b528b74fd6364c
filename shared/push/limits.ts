/** With someone at the desk, an item pushes only if it is still pending after this long. */
export const DESK_DELAY_MS = 30_000;

/** A session is "finished" once it has stayed idle this long: it also rests between tasks. */
export const SETTLE_MS = 1500;

/** The waits before each retry. When they are spent, the attempt has failed. */
export const RETRY_DELAYS_MS = [1000, 5000, 20_000, 60_000, 300_000];

/** A longer `Retry-After` is cut to this. */
export const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** Apple's limit on a payload before encryption. Longer text is cut between characters. */
export const MAX_PAYLOAD_BYTES = 3993;

/** How long a push service keeps a message for a phone that is off. */
export const PUSH_TTL_S = 12 * 3600;

export const SEND_TIMEOUT_MS = 10_000;
export const ATTEMPTS_KEPT_PER_DEVICE = 50;

/** Test pushes from one device at the same time. Past it: 429. */
export const MAX_TESTS_IN_FLIGHT = 3;
