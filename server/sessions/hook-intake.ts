import { EventEmitter } from "node:events";
import { homedir } from "node:os";
import { oneLine } from "../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../shared/sessions/limits.ts";
import type { HookEvent } from "../agents/claude/hooks/events.ts";
import { adopt, conversationFacts } from "./adoption.ts";
import type { Reconciler } from "./reconciler.ts";
import type { Facts, Sessions, Tracked } from "./sessions.ts";
import { afterEvent } from "./state.ts";

/** Applies hook events to their sessions. `session` is undefined for another session's child. */
export class HookIntake extends EventEmitter<{ event: [event: HookEvent, session: Tracked | undefined] }> {
  readonly #sessions: Sessions;
  readonly #reconciler: Reconciler;

  constructor(sessions: Sessions, reconciler: Reconciler) {
    super();
    this.#sessions = sessions;
    this.#reconciler = reconciler;
  }

  async receive(event: HookEvent): Promise<Tracked | undefined> {
    const front = [...this.#reconciler.reports.values()].find(({ workerPid }) => workerPid === event.pid);
    // The process in the terminal goes on through a job's start and end, and the files tell of both.
    if (front && (event.happening.type === "started" || event.happening.type === "exited")) return undefined;
    const pid = front?.pid ?? event.pid ?? this.#pidFromFiles(event);
    const session = pid ? await this.#byProcess(pid, event) : await this.#byConversation(event);
    if (session) this.#apply(session, event);
    this.emit("event", event, session);
    return session;
  }

  #pidFromFiles({ conversationId }: HookEvent): number | undefined {
    return [...this.#reconciler.reports.values()].findLast(
      (report) => report.conversationId === conversationId,
    )?.pid;
  }

  async #byProcess(pid: number, { tmux, cwd, headless, happening }: HookEvent): Promise<Tracked | undefined> {
    const find = (): Tracked | undefined => this.#sessions.live().find(({ process }) => process?.pid === pid);
    const known = find();
    if (happening.type === "exited") return known;
    // Only a hook can tell of a tmux server other than our own.
    const mayHavePane = known && !known.heard && !known.pane && tmux;
    if (mayHavePane || this.#reconciler.discovery.isNew(pid)) {
      await this.#reconciler.admit({ pid, headless, cwd: cwd ?? homedir() }, tmux?.socket);
    }
    return find();
  }

  /** For a Claude Code that neither names its process nor writes a session file. */
  async #byConversation({
    conversationId,
    tmux,
    cwd,
    happening,
    headless,
  }: HookEvent): Promise<Tracked | undefined> {
    const find = (): Tracked | undefined =>
      this.#sessions.live().find((one) => one.conversationId === conversationId);
    if (find() || happening.type === "exited" || headless) return find();
    await this.#reconciler.survey({ socket: tmux?.socket });
    const pane = this.#reconciler.panes
      .all()
      .find(({ ref }) => ref.id === tmux?.pane && ref.socket === tmux.socket);
    return (
      find() ??
      adopt(this.#sessions, { conversationId, cwd: cwd ?? homedir(), pane: pane?.ref ?? null, process: null })
    );
  }

  #apply(session: Tracked, event: HookEvent): void {
    const { happening, conversationId, transcriptPath } = event;
    if (happening.type === "exited") {
      this.#reconciler.discovery.seeOut(session);
      this.#sessions.end(session, "Claude Code exited");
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
