import type { Item } from "./contract.ts";

type Ranked = Pick<Item, "kind" | "createdAt">;

/** Requests and gates, which hold up an agent, come before replies. Within each, the oldest is first. */
export function byUrgency(a: Ranked, b: Ranked): number {
  return Number(a.kind === "reply") - Number(b.kind === "reply") || a.createdAt - b.createdAt;
}
