import type { Activity, AgentEvent, AgentStatus } from "../agents/session.ts";
import { FINISHED, INTERRUPTED, READY, THINKING } from "../agents/session.ts";

/** Counts as idle, since the agent takes prompts and a dev server may run for days. */
const IN_BACKGROUND: Activity = { state: "idle", reason: "Finished, with a background task running" };
const IN_TERMINAL: Activity = { state: "waiting", reason: "Waiting in the terminal" };

/** What the events alone say that a session is doing. */
export function afterEvent(
  before: Activity,
  { happening, subagent }: Pick<AgentEvent, "happening" | "subagent">,
): Activity {
  // A subagent may outlive its parent's turn, so its events leave the parent's state alone.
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
      return { state: "working", reason: happening.title };
    case "needs-person":
      return IN_TERMINAL;
    case "stopped":
      return happening.backgroundTasks ? IN_BACKGROUND : FINISHED;
    case "failed":
      return { state: "error", reason: happening.reason };
    case "interrupted":
      return INTERRUPTED;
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
  /** Why its agent is out of reach just now. */
  trouble: string | null;
  /** The title of its oldest pending item. */
  waitingOn: string | null;
  /** The status that the agent itself reports. It decides the state; events then only give the reason. */
  status: AgentStatus | null;
  activity: Activity;
}

export function stateOf({ ending, trouble, waitingOn, status, activity }: Evidence): Activity {
  if (ending) return { state: "ended", reason: ending };
  if (trouble) return { state: "error", reason: trouble };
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
