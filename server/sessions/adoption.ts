import { READY } from "../agents/session.ts";
import { type Process, startMark } from "../platform/processes.ts";
import { type PaneRef, paneKey } from "../tmux/panes.ts";
import type { Facts, ListedSession, Sessions } from "./sessions.ts";

export function sessionInPane(sessions: Sessions, pane: PaneRef): ListedSession | undefined {
  const key = paneKey(pane);
  return sessions.all().find((session) => session.pane && paneKey(session.pane) === key);
}

interface Arrival extends Partial<Omit<Facts, "process">> {
  agent: string;
  cwd: string;
  pane: PaneRef | null;
  process: Process | null;
}

/** Gives a newly found agent its session: that of its pane, or a new one. */
export function adopt(sessions: Sessions, { process, ...arrival }: Arrival, since?: number): ListedSession {
  const facts = {
    ...arrival,
    process: process && {
      pid: process.pid,
      startedAt: process.startedAt,
      startMark: startMark(process.pid),
      tty: process.tty,
    },
  };
  const holder = arrival.pane && sessionInPane(sessions, arrival.pane);
  if (holder && (holder.ending || !holder.process)) {
    sessions.update(holder, { ending: null, heard: false, status: null, activity: READY, ...facts }, since);
    return holder;
  }
  // The pane's earlier agent is suspended, not ended. It loses the pane, since keys there no longer reach it.
  if (holder) sessions.update(holder, { pane: null });
  return sessions.add(facts, since);
}

export const NO_CONVERSATION = {
  conversationId: null,
  transcriptPath: null,
  summary: null,
  firstPrompt: null,
};

/** The facts that change when a session turns to another conversation, as at /clear. */
export function conversationFacts(session: ListedSession, conversationId: string): Partial<Facts> {
  if (session.conversationId === conversationId) return {};
  return { ...NO_CONVERSATION, conversationId };
}
