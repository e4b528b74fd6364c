// What an agent knows and tells of its sessions, in terms that hold for every agent.
import { AppError } from "../../shared/errors.ts";
import type { Session, SessionState } from "../../shared/sessions/contract.ts";
import type { TodoStatus } from "../../shared/todos/contract.ts";
import type { PaneRef } from "../tmux/panes.ts";

/** A state, with its one-line reason. */
export interface Activity {
  state: SessionState;
  reason: string;
}

export const READY: Activity = { state: "idle", reason: "Ready for a prompt" };
export const THINKING: Activity = { state: "working", reason: "Thinking" };
export const FINISHED: Activity = { state: "idle", reason: "Finished" };
export const INTERRUPTED: Activity = { state: "idle", reason: "Interrupted" };

export interface AgentStatus {
  /** `background`: the turn is over, and a task that it started still runs. */
  kind: "idle" | "busy" | "waiting" | "background";
  /** By the wall clock. It also tells one period of a status from the next. */
  since: number;
  /** The same moment by `steadyNow`, for telling what came first. */
  steadySince: number;
}

/** A session stays the same object for as long as it is listed, and its fields are always current. */
export interface AgentSession {
  readonly id: string;
  /** What people see. */
  readonly view: Session;
  readonly cwd: string;
  readonly pane: PaneRef | null;
  readonly process: { pid: number; startedAt: number; tty: string | null } | null;
  /** The agent's own id for its conversation, which changes when that is cleared or another is resumed. */
  readonly conversationId: string | null;
  readonly transcriptPath: string | null;
  readonly mode: string | null;
  readonly account: string | null;
  /** Whether an event has come from its process since the server started. */
  readonly heard: boolean;
  /** Why the session ended, if it has. */
  readonly ending: string | null;
  /** Why its agent is out of reach just now, so that its state is not known. */
  readonly trouble: string | null;
  /** The title of its oldest pending request. */
  readonly waitingOn: string | null;
  /** The status that the agent itself reports. It decides the state; events then only give the reason. */
  readonly status: AgentStatus | null;
  /** What the events alone say that it is doing. */
  readonly activity: Activity;
}

/** What a running agent's process says of itself when it is asked. */
export interface AgentReport {
  agent: string;
  pid: number;
  conversationId: string;
  cwd: string;
  startedAt: number;
  headless: boolean;
  /** The title that a person gave it in the agent. */
  givenName: string | null;
  status: AgentStatus | null;
}

export interface TodoStep {
  text: string;
  status: TodoStatus;
  /** What the agent's own tool calls it, if it came from one that updates steps singly. */
  ref?: string;
}

/** What can happen in a session, apart from its tool calls. */
export type TurnHappening =
  | { type: "started" }
  | { type: "exited" }
  /** `text` is null for a prompt that the agent submitted by itself. */
  | { type: "prompted"; text: string | null }
  /** These calls are over, whether they ran or were refused. */
  | { type: "batch-ended"; callIds: string[] }
  /** It waits for something that can only be answered in its terminal. */
  | { type: "needs-person" }
  /** `reply` is the last message. A queued prompt may still make the agent go on. */
  | { type: "stopped"; backgroundTasks: number; reply: string | null }
  /** By its own count, nobody has touched the agent for a minute since its turn ended. */
  | { type: "left-idle" }
  | { type: "failed"; reason: string }
  | { type: "compacting" }
  | { type: "compacted"; turnGoesOn: boolean }
  | { type: "subagent-stopped" };

/** A `title` is one line, such as "Bash: npm test". */
export type Happening =
  | TurnHappening
  | { type: "tool-started"; callId: string | null; title: string }
  | { type: "tool-ran"; callId: string | null }
  | { type: "asked"; title: string }
  | { type: "interrupted" }
  /** Changes no state, and shows that the session is alive. */
  | { type: "other" };

export interface AgentEvent {
  conversationId: string;
  happening: Happening;
  /** Without it, the session is found by its conversation. */
  pid?: number | null;
  /** What the process's environment claims. It may have been inherited from another terminal. */
  tmux?: { socket: string; pane: string } | null;
  /** Run by a program: nobody is there to be asked. */
  headless?: boolean;
  /** It happened a while ago, and has only now been read. */
  late?: boolean;
  cwd?: string | null;
  transcriptPath?: string | null;
  /** The permission mode, in the events that name it. */
  mode?: string | null;
  subagent?: { id: string; type: string } | null;
  /** What the event does to the conversation's todo list. */
  editTodos?: (steps: TodoStep[]) => TodoStep[];
}

export function paneOf({ pane }: AgentSession): PaneRef {
  if (!pane) throw new AppError("no_terminal");
  return pane;
}
