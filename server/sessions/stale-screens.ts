import type { Link } from "../transport/live-state.ts";
import type { Panes } from "./panes.ts";
import type { Sessions } from "./sessions.ts";

/** Tells pages which sessions' screens are out of date, because their tmux does not answer. */
export function publishStaleScreens(link: Link, sessions: Sessions, panes: Panes): void {
  const staleSince = new Map<string, number>();
  link.provide("staleScreens", () => [...staleSince].map(([id, since]) => ({ id, since })));

  function review(id: string): void {
    const pane = sessions.find(id)?.pane;
    if (!pane || !panes.isSilent(pane)) {
      if (staleSince.delete(id)) link.remove("staleScreens", id);
    } else if (!staleSince.has(id)) {
      const since = Date.now();
      staleSince.set(id, since);
      link.put("staleScreens", { id, since });
    }
  }
  panes.on("silence-changed", () => {
    for (const { id } of sessions.all()) review(id);
  });
  sessions.on("changed", ({ id }) => review(id)).on("unlisted", ({ id }) => review(id));
}
