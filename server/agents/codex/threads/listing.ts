import { steadyNow } from "../../../platform/clock.ts";
import type { SessionHost } from "../../agent.ts";
import type { AgentEvent, AgentSession, AgentStatus, Happening } from "../../session.ts";
import type { Trouble } from "../app-server/client.ts";
import { modeOf } from "./modes.ts";
import type { Thread } from "./thread.ts";

/** A request follows its thread's flag at once. If no card has come by then, only the terminal has it. */
const CARD_FOLLOWS_MS = 1000;

const TROUBLES: Record<Trouble | "unloaded" | "unknown-status", string> = {
  absent: "Codex's app server is not running. Start any codex to bring it back",
  silent: "Codex's app server does not answer",
  unknown: "This version of Codex is not understood. Use its terminal",
  unloaded: "Its terminal has yet to reconnect to Codex's app server",
  "unknown-status": "This version of Codex reports a state that is not understood",
};

function kindOf({ status, waitingSince = Infinity }: Thread): AgentStatus["kind"] | undefined {
  if (status?.type === "idle" || status?.type === "systemError") return "idle";
  if (status?.type !== "active") return undefined;
  return steadyNow() - waitingSince > CARD_FOLLOWS_MS ? "waiting" : "busy";
}

/** Keeps the sessions in step with the threads that they show. */
export class Listing {
  readonly #sessions: SessionHost;

  constructor(sessions: SessionHost) {
    this.#sessions = sessions;
  }

  all(): AgentSession[] {
    return this.#sessions.live().filter(({ view, conversationId }) => view.agent && conversationId);
  }

  /** Looked up each time, since a terminal can turn to another thread. */
  sessionOf(threadId: string): AgentSession | undefined {
    return this.all().find(({ conversationId }) => conversationId === threadId);
  }

  /** Gives a thread its session. Undefined for one that is not to have any. */
  list(thread: Thread): Promise<AgentSession | undefined> {
    const type = this.sessionOf(thread.id) ? "other" : "started";
    return this.#receive(thread, { happening: { type } });
  }

  /** Does nothing for a thread that has no session. */
  async tell(thread: Thread, happening: Happening | undefined, more?: Partial<AgentEvent>): Promise<void> {
    if (happening && this.sessionOf(thread.id)) await this.#receive(thread, { happening, ...more });
  }

  show(thread: Thread): void {
    const session = this.sessionOf(thread.id);
    if (!session || !thread.status) return;
    const kind = kindOf(thread);
    const isSame = !kind || kind === session.status?.kind;
    this.#sessions.update(session, {
      status: isSame ? session.status : { kind, since: Date.now(), steadySince: steadyNow() },
      trouble: kind ? null : TROUBLES["unknown-status"],
      ...(thread.settings && { mode: modeOf(thread.settings) }),
    });
  }

  /** Its thread is out of reach. With no terminal that could bring that back, the session is over. */
  lose(session: AgentSession, why: Trouble | "unloaded"): void {
    const { conversationId, process } = session;
    if (process || why === "silent" || why === "unknown")
      this.#sessions.update(session, { trouble: TROUBLES[why] });
    else if (conversationId) void this.#sessions.receive({ conversationId, happening: { type: "exited" } });
  }

  #receive(
    { id, info }: Thread,
    event: Partial<AgentEvent> & Pick<AgentEvent, "happening">,
  ): Promise<AgentSession | undefined> {
    return this.#sessions.receive({
      conversationId: id,
      cwd: info?.cwd,
      transcriptPath: info?.path,
      ...event,
    });
  }
}
