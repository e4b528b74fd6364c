import { createHash } from "node:crypto";
import type { Item } from "../../shared/inbox/contract.ts";
import { type SessionLabel, spellContent, trueCopies } from "../../shared/inbox/shown.ts";

/** Whether `shown`, a page's digest of the card that it showed, is of this item. */
export function wasShown(item: Item, session: SessionLabel | undefined, shown: string): boolean {
  return trueCopies(item).some(
    (copy) => createHash("sha256").update(spellContent(copy, session)).digest("base64url") === shown,
  );
}
