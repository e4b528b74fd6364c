import { type FSWatcher, mkdirSync, statSync, watch } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { TodoList } from "../../shared/todos/contract.ts";
import type { AgentEvent } from "../agents/session.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { Core } from "../transport/core.ts";
import { numbered } from "./edits.ts";
import { Follower } from "./follower.ts";
import type { StoredList, TodoStore } from "./store.ts";

/** Polling catches what sends no event: a child session's exit, a new public address, a failed file watch. */
const TICK_MS = 1000;

function viewOf({ id, sessionId, project, steps, omitted, createdAt, updatedAt }: StoredList): TodoList {
  return { id, sessionId, project, todos: numbered(steps), omitted, createdAt, updatedAt };
}

/** The stored lists as live state, whoever changes them. `onRead` gets the same array until one changes. */
export class LiveLists {
  readonly #core: Core;
  readonly #store: TodoStore;
  readonly #follower: Follower;
  readonly #onRead: (lists: StoredList[]) => void;
  #stored: StoredList[] = [];
  /** The folder's mtime when `#stored` was read. Undefined forces a new read. */
  #readAt: number | undefined;
  #published: StoredList[] | undefined;
  #views = new Map<string, TodoList>();
  #queue: Promise<unknown>;
  #refreshQueued = false;

  constructor(
    core: Core,
    sessionParts: SessionParts,
    store: TodoStore,
    onRead: (lists: StoredList[]) => void,
  ) {
    this.#core = core;
    this.#store = store;
    this.#onRead = onRead;
    this.#follower = new Follower(store, sessionParts);
    // Wait for the first survey of sessions. Before it, every list would look as if its session had ended.
    this.#queue = Promise.resolve().then(() => sessionParts.reconciler.exclusively(async () => {}));
    core.link.provide("todos", () => this.views());

    const refresh = (): void => this.#refresh();
    const onEvent = (event: AgentEvent): void => {
      const change = this.#follower.changeFor(event);
      if (!change) return;
      this.#enqueue(change);
      this.#reread();
    };
    sessionParts.events.on("event", onEvent);
    sessionParts.sessions.on("changed", refresh);
    const timer = setInterval(refresh, TICK_MS);
    const watcher = this.#watch();
    core.onStop(() => {
      sessionParts.events.off("event", onEvent);
      sessionParts.sessions.off("changed", refresh);
      clearInterval(timer);
      watcher?.close();
      return this.#queue;
    });
    refresh();
  }

  views(): TodoList[] {
    return [...this.#views.values()];
  }

  /** Resolves when all that has been heard so far is applied. */
  async settled(): Promise<void> {
    this.#reread();
    await this.#queue;
  }

  #watch(): FSWatcher | undefined {
    try {
      mkdirSync(this.#store.folder, { recursive: true, mode: 0o700 });
      return watch(this.#store.folder, () => this.#reread()).on("error", () => {});
    } catch {
      // Without a watch, polling still finds every change, a little later.
      return undefined;
    }
  }

  #enqueue(work: () => Promise<void>): void {
    this.#queue = this.#queue
      .then(work)
      .catch((err: unknown) => this.#core.log.error({ err }, "todos failed"));
  }

  #reread(): void {
    this.#readAt = undefined;
    this.#refresh();
  }

  #refresh(): void {
    if (this.#refreshQueued) return;
    this.#refreshQueued = true;
    this.#enqueue(async () => {
      this.#refreshQueued = false;
      await this.#follower.catchUp();
      if (await this.#follower.settle(this.#read())) this.#readAt = undefined;
      this.#publish(this.#read());
    });
  }

  #read(): StoredList[] {
    // Every write is a rename, which changes the folder.
    const changedAt = statSync(this.#store.folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (changedAt !== this.#readAt) this.#stored = this.#store.all();
    this.#readAt = changedAt;
    return this.#stored;
  }

  #publish(lists: StoredList[]): void {
    this.#onRead(lists);
    if (lists === this.#published) return;
    this.#published = lists;
    const before = this.#views;
    this.#views = new Map(lists.filter(({ steps }) => steps.length).map((list) => [list.id, viewOf(list)]));
    for (const id of before.keys()) if (!this.#views.has(id)) this.#core.link.remove("todos", id);
    for (const [id, view] of this.#views) {
      if (!isDeepStrictEqual(view, before.get(id))) this.#core.link.put("todos", view);
    }
  }
}
