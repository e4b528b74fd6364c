import { EventEmitter } from "node:events";
import { homedir } from "node:os";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { Usage } from "../../shared/sessions/conversation/contract.ts";
import { MAX_TITLE_CHARACTERS } from "../../shared/sessions/limits.ts";
import type { Agent } from "../agents/agent.ts";
import type { AgentEvent } from "../agents/session.ts";
import { adopt, conversationFacts } from "./adoption.ts";
import type { Reconciler } from "./reconciler.ts";
import type { Facts, ListedSession, Sessions } from "./sessions.ts";
import { afterEvent } from "./state.ts";

/**
 * Applies agents' events to their sessions. `session` is undefined for an agent that another session started.
 */
export class EventIntake extends EventEmitter<{
  event: [event: AgentEvent, session: ListedSession | undefined];
  usage: [ListedSession, Usage];
  missed: [since: number];
}> {
  readonly #sessions: Sessions;
  readonly #reconciler: Reconciler;

  constructor(sessions: Sessions, reconciler: Reconciler) {
    super();
    this.#sessions = sessions;
    this.#reconciler = reconciler;
  }

  async receive(agent: Agent, event: AgentEvent): Promise<ListedSession | undefined> {
    const session = await (event.pid
      ? this.#byProcess(agent, event.pid, event)
      : this.#byConversation(agent, event));
    if (session) this.#apply(agent, session, event);
    this.emit("event", event, session);
    return session;
  }

  async #byProcess(
    agent: Agent,
    pid: number,
    { tmux, cwd, headless = false, happening }: AgentEvent,
  ): Promise<ListedSession | undefined> {
    const find = (): ListedSession | undefined =>
      this.#sessions.live().find(({ process }) => process?.pid === pid);
    const known = find();
    if (happening.type === "exited") return known;
    // A session may be in a tmux server that we do not know of. Only its events name that socket.
    const mayHavePane = known && !known.heard && !known.pane && tmux;
    if (mayHavePane || this.#reconciler.discovery.isNew(pid)) {
      await this.#reconciler.admit({ agent: agent.name, pid, headless, cwd: cwd ?? homedir() }, tmux?.socket);
    }
    return find();
  }

  /** For an event that names no process. */
  async #byConversation(
    agent: Agent,
    { conversationId, tmux, cwd, happening, headless }: AgentEvent,
  ): Promise<ListedSession | undefined> {
    const find = (): ListedSession | undefined =>
      this.#sessions.live().find((one) => one.conversationId === conversationId);
    if (find() || happening.type === "exited" || headless) return find();
    if (tmux || agent.processes) await this.#reconciler.survey({ socket: tmux?.socket });
    const pane = this.#reconciler.panes
      .all()
      .find(({ ref }) => ref.id === tmux?.pane && ref.socket === tmux.socket);
    return (
      find() ??
      adopt(this.#sessions, {
        agent: agent.name,
        conversationId,
        cwd: cwd ?? homedir(),
        pane: pane?.ref ?? null,
        process: null,
      })
    );
  }

  #apply(agent: Agent, session: ListedSession, event: AgentEvent): void {
    const { happening, conversationId, transcriptPath } = event;
    if (happening.type === "exited") {
      this.#reconciler.discovery.expectExit(session);
      this.#sessions.end(session, `${agent.label} exited`);
      return;
    }
    const facts: Partial<Facts> = {
      ...conversationFacts(session, conversationId),
      ...(transcriptPath && { transcriptPath }),
      // A subagent can have a mode of its own.
      ...(event.mode && !event.subagent && { mode: event.mode }),
      activity: afterEvent(session.activity, event),
      heard: true,
    };
    const untitled = facts.conversationId !== undefined || !session.firstPrompt;
    if (happening.type === "prompted" && happening.text && untitled) {
      facts.firstPrompt = oneLine(happening.text, MAX_TITLE_CHARACTERS);
    }
    this.#sessions.update(session, facts);
    if (happening.type === "started" || happening.type === "stopped")
      this.#reconciler.expectTranscript(session);
  }
}
