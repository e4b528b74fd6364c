import { deflateRawSync } from "node:zlib";
import type { Item } from "../../../shared/inbox/contract.ts";
import { CARD_FRAGMENT, type PushedCard } from "../../../shared/inbox/push/card.ts";
import { MAX_PUSHED_CARD_BYTES } from "../../../shared/inbox/push/limits.ts";
import type { SessionLabel } from "../../../shared/inbox/shown.ts";
import { forEveryRole } from "../live-item.ts";

/** What a push may carry of an item, from the most to the least: all of it, a reply's end, its head. */
export function cardsFor(item: Item, label: SessionLabel | undefined, readsAll: boolean): PushedCard[] {
  const { kind, title, sessionId, path, createdAt } = item;
  const head = { kind, title, sessionId, path, createdAt };
  const session = label && { cwd: label.cwd, title: label.title };
  const common = forEveryRole(item).detail;
  const details = new Set([readsAll ? item.detail : common, common]);
  return [
    ...[...details].map((detail) => ({ item: { ...head, detail }, session })),
    { item: head, session, omittedBytes: Buffer.byteLength(JSON.stringify(common)) },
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
