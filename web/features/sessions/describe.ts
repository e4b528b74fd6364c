import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Session, SessionState } from "../../../shared/sessions/contract.ts";
import { isStale, ownerName } from "../../client/machines.ts";
import { member } from "../../client/store.ts";
import type { Tone } from "../../ui/notice.tsx";

/** In the order of their claim on a person. */
export const STATES: Record<SessionState, { label: string; tone: Tone }> = {
  waiting: { label: "Waiting", tone: "waiting" },
  error: { label: "Error", tone: "bad" },
  working: { label: "Working", tone: "good" },
  idle: { label: "Idle", tone: "neutral" },
  ended: { label: "Ended", tone: "neutral" },
};

export const STALE = { label: "Stale", tone: "neutral" } as const;

/** A session whose machine is away may be in any state by now. */
export function shownState(session: Session): { label: string; tone: Tone } {
  return isStale(session) ? STALE : STATES[session.state];
}

export function shownReason(session: Session): string {
  if (!isStale(session)) return session.reason;
  return [`Was ${session.state === "error" ? "in error" : session.state}`, session.reason]
    .filter(Boolean)
    .join(" · ");
}

/** "app", or "app on laptop" once there are several machines. */
export function projectName({ id, cwd }: Pick<Session, "id" | "cwd">): string {
  return [folderName(cwd), ownerName(id)].filter(Boolean).join(" on ");
}

/** The one that has waited longest; or else the latest to start working; or else the latest to change. */
export function headSession(sessions: Session[]): Session | undefined {
  let head: { session: Session; rank: number; order: number } | undefined;
  for (const session of sessions) {
    if (isStale(session)) continue;
    const { state, since } = session;
    const [rank, order] = state === "waiting" ? [2, -since] : [Number(state === "working"), since];
    if (!head || (rank - head.rank || order - head.order) > 0) head = { session, rank, order };
  }
  return head?.session;
}

/** What to call a session's agent, such as "Claude Code". The session may be gone from the list. */
export function agentName(sessionId: string | null, unknown = "The agent"): string {
  return member("sessions", sessionId)?.agentLabel ?? unknown;
}

export function folderName(path: string): string {
  return visibleText(path.split("/").findLast(Boolean) ?? path);
}

/** "Sessions: 2 working, 1 idle" */
export function summarise(all: Session[]): string {
  const sessions = all.filter((session) => !isStale(session));
  const counts = Object.keys(STATES).flatMap((state) => {
    const count = sessions.filter((session) => session.state === state).length;
    return count && state !== "ended" ? `${count} ${state === "error" ? "failed" : state}` : [];
  });
  if (sessions.length < all.length) counts.push(`${all.length - sessions.length} stale`);
  return counts.length ? `Sessions: ${counts.join(", ")}` : "No sessions are running.";
}
