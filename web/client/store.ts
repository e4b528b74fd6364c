import { createMemo, createRoot, createSignal } from "solid-js";
import { createStore, reconcile, type SetStoreFunction } from "solid-js/store";
import type { Collection, LinkState, Member } from "../../shared/live-state.ts";
import { starting } from "./link-status.ts";

const [state, setState] = createStore<Partial<LinkState>>({});
const setMembers = setState as unknown as SetStoreFunction<Record<Collection, { id: string }[]>>;
const [hasSnapshot, setHasSnapshot] = createSignal(false);

/** The server's live state. A member keeps its identity as it changes, so its row is never rebuilt. */
export const live = new Proxy({} as LinkState, { get: (_, name: Collection) => state[name] ?? [] });

/** False until the first snapshot: an empty list then means "not known", not "none". */
export const loaded = hasSnapshot;

export const [linkStatus, setLinkStatus] = createSignal(starting(Date.now()).status);

/** The server has said that `pocketdeck lock` is on. */
export const [locked, setLocked] = createSignal(false);

/** Whether `live` is known to be current. */
export const fresh = createRoot(() => createMemo(() => linkStatus().staleSince === null));

export function member<C extends Collection>(collection: C, id: string | null): Member<C> | undefined {
  return live[collection].find((one) => one.id === id);
}

/** With no snapshot, forgets everything. */
export function replaceState(snapshot?: LinkState): void {
  setState(reconcile(snapshot ?? {}));
  setHasSnapshot(Boolean(snapshot));
}

export function putMember(collection: Collection, value: { id: string }): void {
  const index = live[collection].findIndex(({ id }) => id === value.id);
  if (index < 0) setMembers(collection, live[collection].length, value);
  else setMembers(collection, index, reconcile(value));
}

export function removeMember(collection: Collection, id: string): void {
  setMembers(collection, (members) => members.filter((one) => one.id !== id));
}
