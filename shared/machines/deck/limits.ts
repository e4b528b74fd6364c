/** Notifications that a machine holds while its home is out of reach. Past it, the oldest is dropped. */
export const MAX_WAITING_NOTICES = 500;

/** Of a notification's title or text as it crosses the link, which is more than a push holds. Longer text is cut. */
export const MAX_NOTICE_CHARACTERS = 4000;

/** From one machine. Past it, the rest wait for the next minute. */
export const MAX_NOTICES_A_MINUTE = 600;

/** A change of rules waits this long for the machines to take it. After that, the Rules page names those that have not. */
export const SHARE_RULES_MS = 1500;

/** A machine that is linked and did not take the rules is sent them again after this long. */
export const RETRY_RULES_MS = 5000;
