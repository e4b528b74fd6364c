import type { Item } from "../../shared/inbox/contract.ts";
import { live } from "../link/store.ts";

/** Oldest first, so that a new item never pushes another down. */
export function pendingItems(): Item[] {
  return live.inbox.filter(({ status }) => status === "pending").sort((a, b) => a.createdAt - b.createdAt);
}
