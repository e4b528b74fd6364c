import type { Device } from "../../../shared/access/devices/contract.ts";
import type { Item } from "../../../shared/inbox/contract.ts";
import { isSummary } from "../../../shared/inbox/is-summary.ts";
import { byUrgency } from "../../../shared/inbox/order.ts";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import type { Merged } from "../../../shared/live-state.ts";
import { FAR_LIST_MS } from "../../../shared/machines/forwarding/limits.ts";
import { machineOf } from "../../../shared/machines/ids.ts";
import type { Others } from "./others.ts";

/** The live state leaves out a large detail, and most of a reply, so those are fetched from their owners. */
async function farItems(others: Others, device: Device): Promise<Item[]> {
  const isPartial = (item: LiveItem): boolean =>
    isSummary(item) || (item.kind === "reply" && item.detail.abridged && device.role === "full");
  const pending = (): LiveItem[] => others.list("inbox").filter(({ status }) => status === "pending");
  const owners = new Set(pending().flatMap((item) => (isPartial(item) && machineOf(item.id)) || []));
  const replies = await Promise.allSettled(
    [...owners].map((id) => others.call(id, "GET /api/inbox", {}, device, FAR_LIST_MS)),
  );
  const fetched = replies.flatMap((reply) => (reply.status === "fulfilled" ? reply.value.items : []));
  const whole = new Map(fetched.map((item) => [item.id, item]));
  return pending().flatMap((item) => whole.get(item.id) ?? (isSummary(item) ? [] : item));
}

/** The home's own members, and those of the other machines. */
export async function withFarMembers(
  others: Others,
  collection: Merged,
  own: unknown[],
  device: Device,
): Promise<unknown[]> {
  if (collection !== "inbox") return [...own, ...others.list(collection)];
  return [...(own as Item[]), ...(await farItems(others, device))].sort(byUrgency);
}
