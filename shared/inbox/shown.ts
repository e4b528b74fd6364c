import { ownId } from "../machines/ids.ts";
import type { Session } from "../sessions/contract.ts";
import { abridge } from "./abridge.ts";
import type { Item } from "./contract.ts";

/** What a card says of the session that it comes from. */
export type SessionLabel = Pick<Session, "cwd" | "title">;

/** The part of an item that a person judges it by. A push that carries only the heading has no `detail`. */
export type ItemContent = Pick<Item, "kind" | "title" | "sessionId" | "path"> & { detail?: Item["detail"] };

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The same text for the same content, on the page and on the server. An answer's `shown` is its SHA-256. */
export function spellContent(item: ItemContent, session?: SessionLabel): string {
  const { kind, title, sessionId, path, detail } = item;
  const label = session && { cwd: session.cwd, title: session.title };
  // A page may know the item under its machine's prefix, and its owner does not.
  const own = {
    sessionId: sessionId && ownId(sessionId),
    detail: detail && "loopId" in detail ? { ...detail, loopId: ownId(String(detail.loopId)) } : detail,
  };
  return JSON.stringify({ kind, title, path, ...own, session: label }, withSortedKeys);
}

/** Each version of an item that a card may rightly have shown: as it is now, earlier, or abridged. */
export function trueCopies(item: Item): Item[] {
  if (item.kind === "reply") {
    const early = { ...item.detail, changes: null };
    return [item.detail, early, abridge(item.detail), abridge(early)].map((detail) => ({ ...item, detail }));
  }
  if (item.kind !== "permission" || item.detail.reason) return [item];
  return [item, { ...item, detail: { ...item.detail, reasonUnread: true } }];
}
