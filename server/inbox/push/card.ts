import { deflateRawSync } from "node:zlib";
import type { Item } from "../../../shared/inbox/contract.ts";
import { CARD_FRAGMENT, type PushedCard } from "../../../shared/inbox/push/card.ts";
import { MAX_PUSHED_CARD_BYTES } from "../../../shared/inbox/push/limits.ts";
import type { SessionLabel } from "../../../shared/inbox/shown.ts";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import { forEveryRole } from "../live-item.ts";

/** All that a push carries of an item whose detail does not fit. */
export function headCard(item: LiveItem, label: SessionLabel | undefined, omittedBytes?: number): PushedCard {
  const { kind, title, sessionId, path, createdAt } = item;
  const session = label && { cwd: label.cwd, title: label.title };
  return { item: { kind, title, sessionId, path, createdAt }, session, omittedBytes };
}

/** What a push may carry of an item, from the most to the least: all of it, a reply's end, its head. */
export function cardsFor(item: Item, label: SessionLabel | undefined, readsAll: boolean): PushedCard[] {
  const { item: head, session } = headCard(item, label);
  const common = forEveryRole(item).detail;
  const details = new Set([readsAll ? item.detail : common, common]);
  return [
    ...[...details].map((detail) => ({ item: { ...head, detail }, session })),
    headCard(item, label, Buffer.byteLength(JSON.stringify(common))),
  ];
}

/** The first of the cards that fits, as the end of a link. Empty if none does. */
export function packCard(cards: PushedCard[], maxBytes: number): string {
  for (const card of cards) {
    const json = Buffer.from(JSON.stringify(card));
    if (json.length > MAX_PUSHED_CARD_BYTES) continue;
    const fragment = CARD_FRAGMENT + deflateRawSync(json, { level: 9 }).toString("base64url");
    if (fragment.length <= maxBytes) return fragment;
  }
  return "";
}
