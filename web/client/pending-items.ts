import { byUrgency } from "../../shared/inbox/order.ts";
import type { LiveItem } from "../../shared/inbox/summary.ts";
import { live } from "./store.ts";

export function pendingItems(): LiveItem[] {
  return live.inbox.filter(({ status }) => status === "pending").sort(byUrgency);
}
