import { z } from "zod";
import { Item } from "./contract.ts";

/** An item without its detail, which `GET /api/inbox/:id` has. */
export const ItemSummary = Item.options[0].omit({ kind: true, detail: true }).extend({
  kind: z.enum(Item.options.map(({ shape }) => shape.kind.value)),
  /** `hash` changes whenever the detail does. */
  omitted: z.object({ bytes: z.number().int(), hash: z.string() }),
});
export type ItemSummary = z.infer<typeof ItemSummary>;

/** As the live state has it. A large detail is left out, so that no other card waits behind it. */
export const LiveItem = z.union([Item, ItemSummary]);
export type LiveItem = z.infer<typeof LiveItem>;
