import { createStored, readStored, type Stored, unwrittenKeys } from "./stored.ts";

const PREFIX = "draft:";
/** Drafts under it never grow old. Only unpairing the device clears them. */
export const LASTING_DRAFT_PREFIX = `${PREFIX}lasting:`;
const DRAFT_LIFETIME_MS = 7 * 86_400_000;

/** What a person has typed or picked and not yet sent. It outlives a reload and an upgrade. */
export function createDraft<T>(key: string, initial: T): Stored<T> {
  return createStored(PREFIX + key, initial);
}

/** Something typed is in this page alone, since the browser had no room for it. A reload would lose it. */
export function hasUnstoredDraft(): boolean {
  return unwrittenKeys().some((key) => key.startsWith(PREFIX));
}

export function sweepDrafts(olderThanMs = DRAFT_LIFETIME_MS): void {
  for (const key of Object.keys(localStorage)) {
    const age = key.startsWith(LASTING_DRAFT_PREFIX) ? 0 : Date.now() - (readStored(key)?.savedAt ?? 0);
    if (key.startsWith(PREFIX) && age >= olderThanMs) localStorage.removeItem(key);
  }
}
