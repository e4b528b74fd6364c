import { createHash } from "node:crypto";
import { abridge } from "../../shared/inbox/abridge.ts";
import type { Item } from "../../shared/inbox/contract.ts";
import type { LiveItem } from "../../shared/inbox/summary.ts";
import { MAX_LIVE_DETAIL_BYTES } from "../../shared/platform/limits.ts";

// Each page that connects gets every pending item, and measuring one can take milliseconds.
const made = new WeakMap<Item, LiveItem>();

/** A reply and its answer are part of the conversation, which only a `full` device may read. */
export function forEveryRole(item: Item): Item {
  if (item.kind !== "reply") return item;
  const outcome = item.outcome && { ...item.outcome, answer: { decision: item.outcome.answer.decision } };
  return { ...item, outcome, detail: abridge(item.detail) };
}

function summariseIfLarge(item: Item): LiveItem {
  const { detail, ...summary } = item;
  const text = JSON.stringify(detail);
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_LIVE_DETAIL_BYTES) return item;
  return { ...summary, omitted: { bytes, hash: createHash("sha256").update(text).digest("base64url") } };
}

export function toLiveItem(item: Item): LiveItem {
  const live = made.get(item) ?? summariseIfLarge(forEveryRole(item));
  made.set(item, live);
  return live;
}
