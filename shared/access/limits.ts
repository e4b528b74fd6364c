/** Time to find the phone and look at it. After it, the passkey's answer is refused. */
export const CHALLENGE_LIFETIME_MS = 2 * 60_000;

/** The longest that `passkeyMinutes` can be: a proof from yesterday proves little. */
export const MAX_PROOF_MINUTES = 24 * 60;

/** Older entries of the audit log are deleted. */
export const AUDIT_KEPT_MS = 365 * 86_400_000;

/** Past it, that device's oldest entries are deleted, so that no device can push out another's. */
export const AUDIT_KEPT_PER_DEVICE = 50_000;

/** Entries in one reply. Past it: 400. */
export const MAX_AUDIT_PAGE = 500;

/** An entry names what was acted on, and does not hold its content. Longer text is cut. */
export const MAX_AUDIT_DETAIL_CHARACTERS = 300;

/** The same refusal of the same device is logged once in this time. */
export const REFUSAL_REPEAT_MS = 10 * 60_000;
