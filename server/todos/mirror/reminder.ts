import { folded } from "../../../shared/platform/folded.ts";

export const LIST_COLOUR = "#FF9500";

/** One todo as the mirror shows it. */
export interface Reminder {
  title: string;
  note: string;
  flagged: boolean;
  completed: boolean;
}

/** A reminder that is in the list now, whoever put it there. */
export interface Found extends Reminder {
  id: string;
  changedAt: number;
}

export type Change =
  { from?: undefined; to: Reminder } | { from: Found; to: Reminder } | { from: Found; to?: undefined };

/** A place that holds lists of reminders. Failures are `AppError`s that say how to fix them. */
export interface Backend {
  /** At least the reminders whose note has a `#`. None for a list that does not exist. */
  read(list: string): Promise<Found[]>;
  /** Makes the list if it is missing. Fails rather than touch one whose note changed since `read`. */
  write(list: string, changes: Change[]): Promise<void>;
}

/** Names that differ only in letter case are one list, to Reminders as to a person. */
export const listKey = (name: string): string => folded(name.trim());

/** The part of a key that names the session. */
export const ownerOf = (sessionId: string): string => sessionId.slice(0, 8);

/** Every line of a note that looks like a key. That includes a stranger's line such as "issue#12". */
export function keysIn(note: string): { key: string; owner: string }[] {
  const lines = note.matchAll(/^[ \t]*(([\w.-]{1,8})#\d+)[ \t]*$/gm);
  return Array.from(lines, ([, key = "", owner = ""]) => ({ key, owner }));
}

/**
 * Whether the title names the same session as the key. That identifies a reminder of ours that is not in the
 * ledger.
 */
export function isSignedBy({ title }: Reminder, owner: string): boolean {
  return /^(▶ )?\[/.test(title) && title.includes(`·${owner.slice(0, 4)}] `);
}
