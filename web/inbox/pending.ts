import type { Item } from "../../shared/inbox/contract.ts";
import { byUrgency } from "../../shared/inbox/order.ts";
import { live } from "../link/store.ts";

export function pendingItems(): Item[] {
  return live.inbox.filter(({ status }) => status === "pending").sort(byUrgency);
}
