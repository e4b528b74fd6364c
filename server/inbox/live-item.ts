import { createHash } from "node:crypto";
import { MAX_LIVE_DETAIL_BYTES } from "../../shared/core/limits.ts";
import type { Item } from "../../shared/inbox/contract.ts";
import type { LiveItem } from "../../shared/inbox/summary.ts";

// Each page that connects gets every pending item, and measuring one can take milliseconds.
const made = new WeakMap<Item, LiveItem>();

function summariseIfLarge(item: Item): LiveItem {
  const { detail, ...summary } = item;
  const text = JSON.stringify(detail);
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_LIVE_DETAIL_BYTES) return item;
  return { ...summary, omitted: { bytes, hash: createHash("sha256").update(text).digest("base64url") } };
}

export function toLiveItem(item: Item): LiveItem {
  const live = made.get(item) ?? summariseIfLarge(item);
  made.set(item, live);
  return live;
}
