import { EventEmitter } from "node:events";
import type { SessionHost } from "../../agent.ts";
import type { AgentSession, Happening } from "../../session.ts";
import { describeCall } from "../calls/tools.ts";
import { todoEditOf } from "../todos/tools.ts";
import type { HookEvent } from "./events.ts";

/** What the session files say of one process. */
interface Report {
  pid: number;
  conversationId: string;
  workerPid?: number;
}

function toNeutral(happening: HookEvent["happening"]): Happening {
  switch (happening.type) {
    case "tool-started":
    case "asked":
      return { ...happening, title: describeCall(happening.call) };
    case "form-asked":
    case "form-closed":
      return { type: "other" };
    default:
      return happening;
  }
}

/**
 * Passes each hook's event to the sessions in neutral terms, and then whole to the rest of this folder.
 * `session` is undefined for an agent that another session started.
 */
export class HookIntake extends EventEmitter<{
  event: [event: HookEvent, session: AgentSession | undefined];
}> {
  readonly #sessions: SessionHost;
  readonly #reports: () => Iterable<Report>;

  constructor(sessions: SessionHost, reports: () => Iterable<Report>) {
    super();
    this.#sessions = sessions;
    this.#reports = reports;
  }

  async receive(event: HookEvent): Promise<AgentSession | undefined> {
    const { happening, conversationId } = event;
    const reports = [...this.#reports()];
    // A background job runs the hooks for the process in the terminal, which outlives the job's start and end.
    const inTerminal = reports.find(({ workerPid }) => workerPid === event.pid);
    if (inTerminal && (happening.type === "started" || happening.type === "exited")) return undefined;
    const pid =
      inTerminal?.pid ??
      event.pid ??
      reports.findLast((report) => report.conversationId === conversationId)?.pid;
    const session = await this.#sessions.receive({
      ...event,
      pid,
      happening: toNeutral(happening),
      editTodos: todoEditOf(event),
    });
    this.emit("event", event, session);
    return session;
  }
}
