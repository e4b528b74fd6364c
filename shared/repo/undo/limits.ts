/** How long what pocketdeck deleted or overwrote can be brought back. */
export const UNDO_KEPT_MS = 7 * 86_400_000;

/** Far more than a week of discards and saves. Older ones stay in the data folder, unlisted. */
export const MAX_LISTED_UNDOS = 1000;
