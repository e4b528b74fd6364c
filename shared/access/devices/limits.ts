/** Crockford's base 32: no I, L, O or U, so a misread letter still means one thing. */
export const CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/** 40 bits: quick to type, and beyond reach at the rate of guessing that is allowed. */
export const CODE_LENGTH = 8;

/** Time to fetch the phone and install the app. */
export const CODE_LIFETIME_MS = 10 * 60_000;

/** Past it, the oldest unused code stops working. */
export const MAX_OPEN_CODES = 32;

/**
 * Wrong codes in a minute, from one address and in all. Past either, pairing gets 429. Paired devices go on.
 */
export const MAX_WRONG_CODES_PER_ADDRESS = 10;
export const MAX_WRONG_CODES = 30;
export const WRONG_CODE_WINDOW_MS = 60_000;

/** A device that stays away this long pairs again. */
export const TOKEN_LIFETIME_S = 90 * 86_400;

/** A token in use is replaced once it is this old. */
export const TOKEN_RENEW_AFTER_S = 86_400;

/** A few words. Past it: 400. */
export const MAX_DEVICE_NAME_CHARACTERS = 80;

/** How long a browser's earlier token still works after its cookie has moved to a private path, for requests already under way. */
export const UNSCOPED_TOKEN_GRACE_MS = 10_000;
