import type { Session } from "../../../../shared/sessions/contract.ts";
import type { Stretch } from "../../../../shared/sessions/conversation/contract.ts";
import { MAX_KEPT_CHARACTERS, PAGE_ENTRIES } from "../../../../shared/sessions/conversation/limits.ts";
import { keep, readKept } from "../../../client/kept.ts";

/** The end of a conversation as this device last saw it, and enough of its session to draw the page. */
export interface KeptConversation {
  session: Session;
  stretch: Stretch;
}

/** As many whole records as fit. Undefined if not even the last one does. */
function endOf(stretch: Stretch): Stretch | undefined {
  let room = MAX_KEPT_CHARACTERS;
  const firstLeftOut = stretch.entries.findLast((entry, index) => {
    room -= JSON.stringify(entry).length;
    return room < 0 || stretch.entries.length - index > PAGE_ENTRIES;
  });
  if (!firstLeftOut) return stretch;
  const entries = stretch.entries.filter(({ offset }) => offset > firstLeftOut.offset);
  return entries[0] && { ...stretch, entries, start: entries[0].offset };
}

export function keptConversation(sessionId: string): KeptConversation | undefined {
  return readKept(`conversation:${sessionId}`);
}

export function keepConversation(session: Session, whole: Stretch): void {
  const stretch = endOf(whole);
  keep(`conversation:${session.id}`, stretch ? ({ session, stretch } satisfies KeptConversation) : null);
}
