import type { Item } from "../contract.ts";
import type { ItemContent, SessionLabel } from "../shown.ts";

/** A push's link ends with this and a `PushedCard`, deflated, in base64url. No request carries a fragment. */
export const CARD_FRAGMENT = "#card=";

/** Anyone can write a link, so it has no status and no outcome: only the server tells those. */
export interface PushedCard {
  item: ItemContent & Pick<Item, "createdAt">;
  session?: SessionLabel;
  /** The size of the detail, if that was left out. */
  omittedBytes?: number;
}
