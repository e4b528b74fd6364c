import { type Change, type Found, isSignedBy, keysIn, ownerOf, type Reminder } from "./reminder.ts";

/** Asks the mirror to remove items that no stored list accounts for. */
export interface Sweep {
  before: number;
  /** The ids of live sessions. */
  spare: string[];
}

const isSame = (a: Reminder, b: Reminder): boolean =>
  a.title === b.title && a.note === b.note && a.flagged === b.flagged && a.completed === b.completed;

function take<T>(items: T[], matches: (item: T) => boolean): T | undefined {
  const at = items.findIndex(matches);
  return at < 0 ? undefined : items.splice(at, 1)[0];
}

function isLeftOver(item: Found, { before, spare }: Sweep): boolean {
  const isDead = (owner: string): boolean => !spare.some((id) => ownerOf(id) === owner);
  return (
    item.changedAt < before && keysIn(item.note).some(({ owner }) => isSignedBy(item, owner) && isDead(owner))
  );
}

export function ownersOf(reminders: Reminder[]): string[] {
  return [...new Set(reminders.flatMap(({ note }) => keysIn(note).map(({ owner }) => owner)))];
}

/**
 * The fewest changes that make a list show `wanted`. Only reminders keyed to one of `owners` are
 * touched, since another machine may share the list; a sweep also takes old ones of dead sessions.
 */
export function planChanges(found: Found[], wanted: Reminder[], owners: string[], sweep?: Sweep): Change[] {
  const known = new Set(owners);
  // A key can be there twice: after a write whose reply was lost, or for two ids that start alike.
  const byKey = new Map<string | undefined, Found[]>();
  const leftOver: Found[] = [];
  for (const item of found) {
    const key = keysIn(item.note).find(({ owner }) => known.has(owner))?.key;
    if (key) byKey.set(key, [...(byKey.get(key) ?? []), item]);
    else if (sweep && isLeftOver(item, sweep)) leftOver.push(item);
  }
  const candidates = ({ note }: Reminder): Found[] => byKey.get(keysIn(note)[0]?.key) ?? [];
  const differing = wanted.filter((to) => !take(candidates(to), (item) => isSame(item, to)));
  const writes = differing.map((to): Change => {
    const from = candidates(to).shift();
    return from ? { from, to } : { to };
  });
  return [...writes, ...[...byKey.values(), leftOver].flat().map((from) => ({ from }))];
}

export function describeChange({ from, to }: Change): string {
  const { title, completed } = to ?? (from as Found);
  if (!to) return `Would remove ${title}`;
  if (!from) return `Would add ${title}`;
  return `Would ${completed && !from.completed ? "complete" : "update"} ${title}`;
}
