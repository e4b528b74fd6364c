import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ItemOf } from "../../shared/inbox/contract.ts";
import type { Baton } from "../../shared/loop/baton.ts";
import { MAX_TITLE_CHARACTERS } from "../../shared/sessions/limits.ts";
import { oneLine } from "../../shared/visible-text.ts";
import { newId } from "../core/ids.ts";
import type { Inbox } from "../inbox/inbox.ts";

export const GATE_SOURCE = "loop";

export function pendingGateItem(inbox: Inbox, loopId: string): ItemOf<"gate"> | undefined {
  return inbox
    .pending()
    .find((item): item is ItemOf<"gate"> => item.kind === "gate" && item.detail.loopId === loopId);
}

/** Whether an item shows the very gate that the baton has. */
export function showsGate({ detail }: ItemOf<"gate">, { ticket, round, gate }: Baton): boolean {
  return isDeepStrictEqual([detail.ticket, detail.round, detail.gate], [ticket, round, gate]);
}

/** Makes the inbox agree with the baton. A gate that changes is a new item, so no answer reaches another. */
export function mirrorGate(inbox: Inbox, loopId: string, repo: string, baton: Baton): void {
  const item = pendingGateItem(inbox, loopId);
  if (item && showsGate(item, baton)) return;
  const { ticket, round, gate } = baton;
  if (item) inbox.close(item.id, gate ? "gone" : "answered-elsewhere");
  if (!gate) return;
  const title = oneLine(`${basename(repo)}: ${gate.question}`, MAX_TITLE_CHARACTERS);
  const card = { kind: "gate" as const, title, detail: { loopId, repo, ticket, round, gate } };
  inbox.open({ source: GATE_SOURCE, key: `gate:${newId()}`, sessionId: null, card, path: "direct" });
}
