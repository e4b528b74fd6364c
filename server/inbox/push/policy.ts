import type { Item } from "../../../shared/inbox/contract.ts";
import { DESK_DELAY_MS, OTHER_HOOKS_MS, SETTLE_MS } from "../../../shared/inbox/push/limits.ts";
import { AT_DESK_MS } from "../../../shared/platform/limits.ts";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { Devices } from "../../access/devices/devices.ts";
import { steadyNow, toSteady } from "../../platform/clock.ts";
import type { SessionParts } from "../../sessions/index.ts";
import type { Link } from "../../transport/live-state.ts";
import type { Inbox } from "../inbox.ts";
import type { TurnEnds } from "../replies/turn-ends.ts";
import { cardsFor } from "./card.ts";
import type { Notice } from "./notice.ts";
import type { Notifier } from "./notifier.ts";

export interface Watched {
  inbox: Inbox;
  sessionParts: SessionParts;
  devices: Devices;
  turnEnds: TurnEnds;
}

/** The mark goes first, since a lock screen cuts off the end. */
function titleOf(session: Session | undefined): string {
  return session ? [session.agentMark, session.title].filter(Boolean).join(" · ") : "pocketdeck";
}

/** Decides what is pushed, and when. */
export function applyPolicy(notifier: Notifier, link: Link, watched: Watched): void {
  const { inbox, sessionParts, devices, turnEnds } = watched;
  const { sessions, reconciler } = sessionParts;
  const atDesk = (): boolean =>
    link.presence.someoneAtPage() || Date.now() - reconciler.panes.inputAt < AT_DESK_MS;

  function noticeFor({ id, kind, sessionId, title }: Item): Notice {
    return {
      topic: kind === "reply" ? "finished" : "waiting",
      title: titleOf(sessions.find(sessionId)?.view),
      body: title,
      discreet: kind === "reply" ? "A session has replied." : "Something is waiting for you.",
      path: `/inbox/${id}`,
      itemId: id,
      isReply: kind === "reply",
      cards: (readsAll) => cardsFor(inbox.get(id), sessions.find(sessionId)?.view, readsAll),
      stillTrue: () => inbox.isPending(id),
    };
  }

  function announce(item: Item): void {
    const notice = noticeFor(item);
    const session = sessions.find(item.sessionId);
    const openedAt = toSteady(item.createdAt);
    const at = (delayMs: number, work: () => void): void =>
      notifier.later(openedAt + delayMs - steadyNow(), work);
    const push = (): void => void notifier.notify(notice);
    const pushIfPending = (): void => void (inbox.isPending(item.id) && push());

    // An item with no session has no terminal in which the person at the desk would see it.
    if (!session) push();
    else if (atDesk()) {
      at(DESK_DELAY_MS, () => {
        if (!inbox.isPending(item.id))
          notifier.skip(notice, "You were at the desk, and it ended within 30 s.");
        else if (item.kind === "reply" && turnEnds.usedAt(session) > openedAt)
          notifier.skip(notice, "You were at the desk, and went to its session.");
        else push();
      });
    } else if (item.kind === "reply" || watched.sessionParts.agents.of(session)?.asksLast) push();
    else {
      // An agent that does not say that it waits may have had its answer from another hook.
      at(OTHER_HOOKS_MS, () =>
        session.status && session.status.kind !== "waiting" ? at(SETTLE_MS, pushIfPending) : pushIfPending(),
      );
    }
  }

  inbox.on("opened", announce);
  // Push what the last server left unpushed, once the stale items have been closed. Old replies are left out:
  // one can wait for longer than the record of its push is kept.
  const lastPushAt = notifier.store.lastAttemptAt();
  const inherited = inbox
    .pending()
    .filter(({ kind, createdAt }) => kind !== "reply" || createdAt > lastPushAt - 2 * DESK_DELAY_MS);
  notifier.later(SETTLE_MS, () => inherited.filter(({ id }) => inbox.isPending(id)).forEach(announce));

  turnEnds.on("unwatched", (session, { type }) => {
    if (type === "replied") return;
    const { id, reason, since } = session.view;
    notifier.notify({
      topic: type === "failed" ? "error" : "finished",
      title: titleOf(session.view),
      body: reason,
      discreet: `A session has ${type}.`,
      path: `/sessions/${id}`,
      stillTrue: () => session.view.since === since,
    });
  });

  devices.on("paired", ({ name, role }) => {
    const title = "A new device was paired";
    notifier.notify({
      topic: "always",
      title,
      body: `${name} (${role})`,
      discreet: `${title}.`,
      path: "/settings",
    });
  });
}
