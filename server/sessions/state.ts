import type { SessionState } from "../../shared/sessions/contract.ts";
import { describeCall } from "../agents/claude/calls/tools.ts";
import type { HookEvent } from "../agents/claude/hooks/events.ts";
import type { AgentStatus } from "../agents/claude/sessions/session-files.ts";

export interface Standing {
  state: SessionState;
  reason: string;
}

export const READY: Standing = { state: "idle", reason: "Ready for a prompt" };
export const THINKING: Standing = { state: "working", reason: "Thinking" };
export const FINISHED: Standing = { state: "idle", reason: "Finished" };
/** Idle, since the agent takes a prompt: a dev server may run for days. */
const IN_BACKGROUND: Standing = { state: "idle", reason: "Finished, with a background task running" };
const IN_TERMINAL: Standing = { state: "waiting", reason: "Waiting in the terminal" };

/** What the hooks alone say that a session is doing. */
export function afterEvent(
  before: Standing,
  { happening, subagent }: Pick<HookEvent, "happening" | "subagent">,
): Standing {
  // A subagent may outlive its parent's turn, and says nothing of the parent.
  if (subagent) return before;
  switch (happening.type) {
    case "started":
      return READY;
    case "prompted":
    case "tool-ran":
    case "batch-ended":
      return THINKING;
    case "tool-started":
    case "asked":
      return { state: "working", reason: describeCall(happening.call) };
    case "needs-person":
      return IN_TERMINAL;
    case "stopped":
      return happening.backgroundTasks ? IN_BACKGROUND : FINISHED;
    case "failed":
      return { state: "error", reason: happening.reason };
    case "interrupted":
      return { state: "idle", reason: "Interrupted" };
    case "compacting":
      return { state: "working", reason: "Compacting the conversation" };
    case "compacted":
      return happening.turnGoesOn ? THINKING : READY;
    default:
      return before;
  }
}

export interface Evidence {
  /** Why the session ended, if it has. */
  ending: string | null;
  /** The title of its oldest pending item. */
  waitingOn: string | null;
  /** Claude Code's own word. It decides the state; the hooks then only give the reason. */
  status: AgentStatus | null;
  activity: Standing;
}

export function standingOf({ ending, waitingOn, status, activity }: Evidence): Standing {
  if (ending) return { state: "ended", reason: ending };
  if (waitingOn) return { state: "waiting", reason: waitingOn };
  switch (status?.kind) {
    case "waiting":
      return IN_TERMINAL;
    case "busy":
      return activity.state === "working" ? activity : THINKING;
    case "background":
      return activity.state === "error" ? activity : IN_BACKGROUND;
    case "idle":
      if (activity.reason === IN_BACKGROUND.reason) return FINISHED;
      return activity.state === "idle" || activity.state === "error" ? activity : READY;
    default:
      return activity;
  }
}
