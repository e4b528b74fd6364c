import { EventEmitter } from "node:events";
import { CODEX_START_MS } from "../../../../shared/agents/limits.ts";
import { AppError } from "../../../../shared/errors.ts";
import { steadyNow } from "../../../platform/clock.ts";
import type { Log } from "../../../platform/log.ts";
import { poll } from "../../../platform/poll.ts";
import type { AgentHost } from "../../agent.ts";
import type { AgentSession } from "../../session.ts";
import { type AppServer, LoadedThreads } from "../app-server/client.ts";
import { unreachable } from "../app-server/connection.ts";
import { isStarting, Listing } from "./listing.ts";
import { OfThread, ThreadStatus, WithThread } from "./protocol.ts";
import { Subscriptions, type TurnEvents } from "./subscriptions.ts";
import { Thread } from "./thread.ts";

const LOOK_AGAIN_MS = 30;

/** Codex tells every client of a resume right after it has answered the one that asked. */
export const OWN_RESUME_MS = 1000;

type Events = TurnEvents & {
  /** Each thread that is loaded has been looked at, after a connection was made. */
  swept: [];
  /** Nothing more will be heard of it. */
  lost: [Thread];
};

/** Follows every thread that the app server has loaded. */
export class Threads extends EventEmitter<Events> {
  readonly listing: Listing;
  readonly #server: AppServer;
  readonly #subscriptions: Subscriptions;
  readonly #log: Log;
  readonly #threads = new Map<string, Thread>();

  constructor(host: AgentHost, server: AppServer) {
    super();
    const { sessions, log } = host;
    this.listing = new Listing(sessions, server, this.#threads);
    this.#server = server;
    this.#subscriptions = new Subscriptions(server, host, this);
    this.#log = log;
    this.#followServer();
    sessions.on("changed", (session) => this.#dropOrphans(session));
    sessions.on("looked", ({ conversationId }) => {
      const thread = this.find(conversationId);
      if (thread?.waitingSince && !server.trouble) this.listing.show(thread);
    });
  }

  find(id: string | null | undefined): Thread | undefined {
    return this.#threads.get(id ?? "");
  }

  /** For what a person asks of a session. */
  of({ conversationId }: AgentSession): Thread {
    const thread = this.find(conversationId);
    if (!thread) throw unreachable();
    return thread;
  }

  /** As `of`, but it waits for a terminal that is still starting. */
  async whenStarted(session: AgentSession): Promise<Thread> {
    const isOver = async (): Promise<boolean> =>
      !isStarting(session) ||
      Boolean(session.ending || session.trouble) ||
      session.status?.kind === "waiting";
    await poll(isOver, CODEX_START_MS, LOOK_AGAIN_MS);
    if (!session.conversationId && session.status?.kind === "waiting") throw new AppError("dialog_up");
    return this.of(session);
  }

  /** The thread that a subagent works for in the end, and otherwise the thread itself. */
  rootOf(thread: Thread): Thread {
    return this.#lineage(thread).at(-1) ?? thread;
  }

  sessionOf(thread: Thread): AgentSession | undefined {
    return this.listing.sessionOf(this.rootOf(thread).id);
  }

  /** The subagents that work for a thread, at any depth. */
  below(thread: Thread): Thread[] {
    return [...this.#threads.values()].filter((one) => this.#lineage(one).indexOf(thread) > 0);
  }

  /** Runs `work` after all that has been heard of the thread so far, unless that is unloaded by then. */
  inOrder(thread: Thread, work: () => unknown): Promise<unknown> {
    return thread.queue
      .run(async () => this.find(thread.id) === thread && work())
      .catch((err: unknown) => this.#log.warn({ err, thread: thread.id }, "a thread could not be followed"));
  }

  #lineage(thread: Thread): Thread[] {
    const line: Thread[] = [];
    for (let next: Thread | undefined = thread; next && !line.includes(next); next = this.find(next.parentId))
      line.push(next);
    return line;
  }

  #followServer(): void {
    const server = this.#server;
    const sweep = (): unknown => this.#sweep().catch((err) => this.#log.warn({ err }, "no list of threads"));
    server.on("connected", sweep).on("recovered", sweep);
    server.on("closed", () => {
      for (const thread of this.#threads.values()) this.#forget(thread);
    });
    server.on("trouble", (trouble) => {
      for (const session of this.listing.all()) this.listing.lose(session, trouble);
    });
    // These two reach every client, subscribed or not.
    server.onNotification("thread/started", WithThread, ({ thread: info }) => {
      const thread = this.#get(info.id);
      thread.info = info;
      thread.openedAt = Date.now();
      return this.#review(thread);
    });
    server.onNotification("thread/status/changed", OfThread.extend({ status: ThreadStatus }), (news) => {
      const isLoading = !this.find(news.threadId);
      const thread = this.#get(news.threadId);
      if (isLoading) thread.openedAt = Date.now();
      return this.#hearStatus(thread, news.status);
    });
    // Nothing else tells that a terminal has resumed a thread that was still loaded.
    server.onNotification("thread/goal/cleared", OfThread, ({ threadId }) => {
      const thread = this.find(threadId);
      if (!thread || steadyNow() - thread.resumedAt < OWN_RESUME_MS) return;
      thread.openedAt = Date.now();
      if (!this.sessionOf(thread)?.process) return this.#listAgain(thread);
    });
  }

  async #sweep(): Promise<void> {
    const { data } = await this.#server.call("thread/loaded/list", {}, LoadedThreads);
    const threads = data.map((id) => this.#get(id));
    for (const thread of threads) thread.unheardSince ??= this.#server.unheardSince;
    for (const session of this.listing.all()) {
      const thread = this.find(session.conversationId);
      // Codex keeps no time of a resume, but its terminal showed this thread when the session last changed.
      if (thread) thread.openedAt ??= session.view.since;
      else this.listing.lose(session, "unloaded");
    }
    await Promise.all(threads.map((thread) => this.#review(thread)));
    // A subagent is followed only once its parent has a session.
    await Promise.all(threads.filter(({ parentId }) => parentId).map((thread) => this.#review(thread)));
    this.emit("swept");
  }

  #get(id: string): Thread {
    const thread = this.find(id) ?? new Thread(id);
    this.#threads.set(id, thread);
    return thread;
  }

  #forget(thread: Thread): void {
    this.#threads.delete(thread.id);
    if (thread.listing === "dropped") this.listing.noteLeft(thread);
    this.emit("lost", thread);
  }

  #hearStatus(thread: Thread, status: ThreadStatus): unknown {
    if (status.type === "notLoaded") {
      this.#forget(thread);
      const session = this.listing.sessionOf(thread.id);
      return session && this.listing.lose(session, "unloaded");
    }
    if (status.type === "active" && !thread.isActive) {
      thread.missedTurn = !thread.subscribed;
      if (thread.listing === "dropped") {
        thread.listing = "new";
        thread.openedAt = Date.now();
      }
    }
    thread.status = status;
    return this.#review(thread);
  }

  #listAgain(thread: Thread): Promise<unknown> {
    thread.listing = "new";
    return this.#review(thread);
  }

  /** Reads, lists and subscribes to a thread, as far as that is still to do. */
  #review(thread: Thread): Promise<unknown> {
    return this.inOrder(thread, async () => {
      const threadId = thread.id;
      thread.info ??= (await this.#server.call("thread/read", { threadId }, WithThread)).thread;
      // A notification is never older than a reading.
      thread.status ??= thread.info.status;
      if (thread.status.type === "notLoaded") return this.#hearStatus(thread, thread.status);
      thread.waitingSince = thread.status.activeFlags.length
        ? (thread.waitingSince ?? steadyNow())
        : undefined;
      if (!thread.isFollowed) return;
      // A side chat that is resumed by itself is a thread like any other.
      if (!this.listing.sessionOf(threadId)) thread.sideOf = this.find(thread.info.attachedToThreadId)?.id;
      if (thread.listing === "new" && (!thread.parentId || this.sessionOf(thread)))
        thread.listing = thread.parentId || (await this.listing.list(thread)) ? "listed" : "dropped";
      // Its terminal had left it, so whoever resumes it sees how its last turn ended.
      if (thread.listing === "dropped") thread.unheardSince = undefined;
      if (thread.listing !== "listed") return;
      this.listing.show(thread);
      if (!thread.subscribed) await this.#subscriptions.subscribe(thread);
      // Its session may have ended meanwhile.
      if (this.sessionOf(thread)) this.#subscriptions.letRest(thread);
      else this.#subscriptions.unsubscribe(thread);
    });
  }

  #dropOrphans(changed: AgentSession): void {
    for (const thread of this.#threads.values()) {
      // A session that was started to resume it now has its terminal.
      if (thread.listing === "dropped" && this.listing.sessionOf(thread.id)?.process)
        void this.#listAgain(thread);
      if (thread.listing !== "listed" || this.sessionOf(thread)) continue;
      thread.listing = "dropped";
      thread.turn = undefined;
      this.#subscriptions.unsubscribe(thread);
      this.emit("lost", thread);
      // Its terminal has turned to another thread, and it works on with none.
      if (thread.isActive && !changed.ending) void this.#listAgain(thread);
    }
  }
}
