// Apart from the schemas, so that the page does not load their library.
import type { ItemSummary, LiveItem } from "./summary.ts";

export const isSummary = (item: LiveItem): item is ItemSummary =>
  (item as Partial<ItemSummary>).omitted !== undefined;
