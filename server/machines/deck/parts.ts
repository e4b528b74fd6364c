import type { Inbox } from "../../inbox/inbox.ts";
import type { Notifier } from "../../inbox/push/notifier.ts";
import type { RuleBook } from "../../inbox/rules/book.ts";
import type { Placements } from "../../sessions/workspaces/index.ts";
import type { Forwarded } from "../forwarding/index.ts";
import type { Links } from "../link/ends.ts";

export interface DeckParts extends Links, Forwarded {
  inbox: Inbox;
  notifier: Notifier;
  ruleBook: RuleBook;
  placements: Placements;
}
