import { AT_DESK_MS } from "../../shared/core/limits.ts";
import type { Item } from "../../shared/inbox/contract.ts";
import { DESK_DELAY_MS, SETTLE_MS } from "../../shared/push/limits.ts";
import type { Devices } from "../devices/devices.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Link } from "../link/link.ts";
import type { Tracking } from "../sessions/index.ts";
import { FINISHED } from "../sessions/state.ts";
import type { Notice } from "./notice.ts";
import type { Notifier } from "./notifier.ts";

export interface Watched {
  inbox: Inbox;
  tracking: Tracking;
  devices: Devices;
}

/** Decides what is pushed, and when. */
export function applyPolicy(notifier: Notifier, link: Link, { inbox, tracking, devices }: Watched): void {
  const { sessions, reconciler } = tracking;
  const atDesk = (): boolean => link.someoneAtPage() || Date.now() - reconciler.panes.inputAt < AT_DESK_MS;

  function announce(item: Item): void {
    const stillTrue = (): boolean => inbox.isPending(item.id);
    const notice: Notice = {
      topic: "waiting",
      title: sessions.find(item.sessionId)?.view.title ?? "pocketdeck",
      body: item.title,
      discreet: "Something is waiting for you.",
      path: `/inbox/${item.id}`,
      itemId: item.id,
      stillTrue,
    };
    // An item with no session has no terminal in which the person at the desk would see it.
    if (!item.sessionId || !atDesk()) {
      notifier.notify(notice);
      return;
    }
    notifier.later(item.createdAt + DESK_DELAY_MS - Date.now(), () =>
      stillTrue()
        ? notifier.notify(notice)
        : notifier.skip(notice, "You were at the desk, and it ended within 30 s."),
    );
  }

  inbox.on("opened", announce);
  // Those that the last run had no time to push. By the next turn, the stale ones are closed.
  const inherited = inbox.pending();
  notifier.later(SETTLE_MS, () => inherited.filter(({ id }) => inbox.isPending(id)).forEach(announce));

  sessions.on("changed", (session, before) => {
    const { id, state, since } = session.view;
    if (!before || before.state === state || (state !== "idle" && state !== "error")) return;
    notifier.later(SETTLE_MS, () => {
      const { title, reason, ...now } = session.view;
      const failed = state === "error";
      if (now.state !== state || now.since !== since || (!failed && reason !== FINISHED.reason)) return;
      const discreet = failed ? "A session has failed." : "A session has finished.";
      notifier.notify({
        topic: failed ? "error" : "finished",
        title,
        body: reason,
        discreet,
        path: `/sessions/${id}`,
      });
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
