import type { AgentEvent } from "../agents/session.ts";
import { isAlive } from "../platform/processes.ts";
import type { SessionParts } from "../sessions/index.ts";
import { fitted } from "./edits.ts";
import { emptyList, type StoredList, type TodoStore } from "./store.ts";

/** Keeps the stored lists in step with the agents' own todo tools, and with their sessions' starts and ends. */
export class Follower {
  readonly #store: TodoStore;
  readonly #sessionParts: SessionParts;
  /**
   * By conversation: the session's `since` when the agent's stored todos were last read, or 0 if it sends
   * events.
   */
  #caughtUp = new Map<string, number>();

  constructor(store: TodoStore, sessionParts: SessionParts) {
    this.#store = store;
    this.#sessionParts = sessionParts;
  }

  /** The change that an event calls for, if any. */
  changeFor(event: AgentEvent): (() => Promise<void>) | undefined {
    const { conversationId: id, cwd, pid = null, happening, editTodos: edit } = event;
    const store = this.#store;
    if (happening.type === "exited") return () => this.#end(id, pid);
    if (!edit) return undefined;
    return () =>
      store.locked(() => {
        const list = store.read(id) ?? emptyList(id, cwd ?? "/");
        store.write({ ...list, ...fitted(edit(list.steps)), pid, updatedAt: Date.now() });
      });
  }

  /** Brings back the list of a resumed session, and reads changes that no event told of. */
  async catchUp(): Promise<void> {
    const before = this.#caughtUp;
    this.#caughtUp = new Map();
    for (const { agent, conversationId: id, cwd, heard, view } of this.#sessionParts.sessions.live()) {
      if (!id) continue;
      // With no events, a change of state is the only sign that there may be something new.
      const moment = heard ? 0 : view.since;
      this.#caughtUp.set(id, moment);
      if (before.get(id) === moment) continue;
      const record = await this.#sessionParts.agents.find(agent)?.storedTodos?.(id);
      const resumed = !before.has(id) && this.#store.readEnded(id);
      if (!record && !resumed) continue;
      await this.#store.locked(() => {
        if (resumed) this.#store.resume(id);
        const list = this.#store.read(id) ?? emptyList(id, cwd);
        if (!record || record.at <= list.updatedAt) return;
        this.#store.write({ ...list, ...fitted(record.steps), updatedAt: record.at });
      });
    }
  }

  /** Ties each list to its session, and ends those whose session is over. Says whether any changed. */
  async settle(lists: StoredList[]): Promise<boolean> {
    const unsettled = lists.filter((list) => this.#fateOf(list));
    if (!unsettled.length) return false;
    await this.#store.locked(() => {
      // Read again: the command may have written since.
      for (const list of unsettled.flatMap(({ id }) => this.#store.read(id) ?? [])) {
        const fate = this.#fateOf(list);
        if (fate === "over") this.#store.end(list.id);
        else if (fate) this.#store.write(fate);
      }
    });
    return true;
  }

  async #end(id: string, leaver: AgentEvent["pid"]): Promise<void> {
    // Two processes can have one conversation open. Its list stays while either runs.
    const stays = this.#sessionParts.sessions
      .live()
      .some(({ conversationId, process }) => conversationId === id && process && process.pid !== leaver);
    if (stays) return;
    if (this.#store.read(id)) await this.#store.locked(() => this.#store.end(id));
  }

  /** What must happen to a list: be stored with these changes, be ended, or, if undefined, nothing. */
  #fateOf(list: StoredList): StoredList | "over" | undefined {
    const holders = this.#sessionParts.sessions
      .live()
      .filter(({ id, conversationId }) => conversationId === list.id || id === list.id);
    if (holders.some(({ id }) => id === list.sessionId)) return undefined;
    const [session] = holders;
    if (!session) return list.sessionId || this.#wasLeft(list) ? "over" : undefined;
    const { project } = emptyList(list.id, session.cwd);
    return { ...list, project, sessionId: session.id, pid: session.process?.pid ?? null };
  }

  /**
   * Whether the agent of a list with no known session has exited, or moved to another conversation. A list
   * with no pid stays until it is pruned.
   */
  #wasLeft({ id, pid }: StoredList): boolean {
    if (!pid) return false;
    const current = this.#sessionParts.reconciler.reports.get(pid)?.conversationId ?? id;
    // An id that the agent made up for `--session` has no transcript. That list lasts as long as the process.
    return (
      !isAlive(pid) ||
      (current !== id && this.#sessionParts.agents.all.some(({ transcripts }) => transcripts?.find(id)))
    );
  }
}
