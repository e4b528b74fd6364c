import type { Item } from "../../../shared/inbox/contract.ts";
import type { ItemSummary } from "../../../shared/inbox/summary.ts";
import { callRoute } from "../../client/http.ts";

/** Larger ones load one at a time, so that they leave the browser a connection for an answer. */
const QUICK_BYTES = 64 * 1024;

let lastLarge: Promise<unknown> = Promise.resolve();

/** It has no time limit, unlike other calls: a megabyte takes as long as the link needs. */
export function fetchDetail({ id, omitted }: ItemSummary, signal: AbortSignal): Promise<Item["detail"]> {
  async function load(): Promise<Item["detail"]> {
    const read = (response: Response): Promise<{ item: Item }> => response.json();
    return (await callRoute("GET /api/inbox/:id", { params: { id } }, read, { signal })).item.detail;
  }
  if (omitted.bytes <= QUICK_BYTES) return load();
  const detail = lastLarge.then(load);
  lastLarge = detail.catch(() => {});
  return detail;
}
