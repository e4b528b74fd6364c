import { CODEX_START_MS } from "../../../../shared/agents/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { Queue } from "../../../platform/queue.ts";
import type { SessionHost } from "../../agent.ts";
import type { AgentEvent, AgentSession, AgentStatus, Happening } from "../../session.ts";
import type { AppServer, Trouble } from "../app-server/client.ts";
import { findTerminal, type Terminal } from "../terminals/find-terminal.ts";
import { modeOf } from "./modes.ts";
import type { Thread } from "./thread.ts";

/** A request follows its thread's flag at once. If no card has come by then, only the terminal has it. */
const CARD_FOLLOWS_MS = 1000;

/** Codex unloads a thread a minute after it was left, so only the latest matter. */
const REMEMBERED_THREADS = 100;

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

const lastOpened = ({ openedAt, info }: Thread): number =>
  Math.max(openedAt ?? 0, (info?.recencyAt ?? 0) * 1000);

/** Whether its terminal was only just opened, and may still be on its way to a thread. */
export function isStarting({ pane, heard, process, view }: AgentSession): boolean {
  return Boolean(pane) && !heard && Date.now() - (process?.startedAt ?? view.createdAt) < CODEX_START_MS;
}

/** Keeps the sessions in step with the threads that they show. */
export class Listing {
  readonly #sessions: SessionHost;
  readonly #server: AppServer;
  readonly #threads: ReadonlyMap<string, Thread>;
  /** Two threads of one terminal must not both find it free. */
  readonly #pairing = new Queue();
  /** Threads that their terminals left. A restarted app server loads them again, as if they never had one. */
  #left: string[] = [];

  constructor(sessions: SessionHost, server: AppServer, threads: ReadonlyMap<string, Thread>) {
    this.#sessions = sessions;
    this.#server = server;
    this.#threads = threads;
  }

  all(): AgentSession[] {
    return this.#sessions.live().filter(({ view, conversationId }) => view.agent && conversationId);
  }

  /** Looked up each time, since a terminal can turn to another thread. */
  sessionOf(threadId: string): AgentSession | undefined {
    return this.all().find(({ conversationId }) => conversationId === threadId);
  }

  /**
   * Gives a thread its session: that of the terminal that shows it, or else one of its own. Undefined for an idle
   * one that its terminal has left, which Codex keeps loaded for a while.
   */
  async list(thread: Thread): Promise<AgentSession | undefined> {
    const found = this.sessionOf(thread.id)?.process ? "none" : await findTerminal(this.#server, thread.id);
    return this.#pairing.run(async () => {
      const session = this.sessionOf(thread.id);
      const terminal =
        typeof found === "object" && !session?.process && this.#isShownIn(thread, found) && found;
      const hadTerminal = found !== "none" || this.#left.includes(thread.id);
      if (!session && !terminal && hadTerminal && !thread.isActive) return undefined;
      // It goes on as its terminal's session.
      const isReplaced = terminal && session && !session.pane;
      if (isReplaced) await this.#receive(thread, { happening: { type: "exited" } });
      const type = session && !isReplaced ? "other" : "started";
      return this.#receive(thread, { happening: { type }, ...(terminal || {}) });
    });
  }

  noteLeft({ id }: Thread): void {
    this.#left = [id, ...this.#left].slice(0, REMEMBERED_THREADS);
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
    const { conversationId, process, pane } = session;
    if (isStarting(session)) return;
    if (process || pane || why === "silent" || why === "unknown")
      this.#sessions.update(session, { trouble: TROUBLES[why] });
    else if (conversationId) void this.#sessions.receive({ conversationId, happening: { type: "exited" } });
  }

  /** A terminal can have several threads loaded, and shows the one that was turned to last. */
  #isShownIn(thread: Thread, { pid }: Terminal): boolean {
    const holder = this.all().find(({ process }) => process?.pid === pid);
    const rival = this.#threads.get(holder?.conversationId ?? "");
    if (!holder || !rival) return true;
    const lead = lastOpened(thread) - lastOpened(rival);
    // Codex's times are whole seconds. Its ids are in the order that the threads were made.
    return lead ? lead > 0 : thread.id > rival.id;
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
