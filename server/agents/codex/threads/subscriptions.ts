import type { EventEmitter } from "node:events";
import { z } from "zod";
import { BACKLOG_MS } from "../../../../shared/agents/limits.ts";
import { CONFIRM_MS } from "../../../../shared/inbox/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { poll } from "../../../platform/poll.ts";
import type { AgentHost } from "../../agent.ts";
import { FINISHED, INTERRUPTED } from "../../session.ts";
import type { AppServer } from "../app-server/client.ts";
import { itemCompleted, itemStarted, turnEnded } from "./happenings.ts";
import type { Listing } from "./listing.ts";
import {
  ItemNews,
  OfThread,
  Resumed,
  Settings,
  type Turn,
  type TurnItem,
  TurnNews,
  TurnPage,
} from "./protocol.ts";
import type { Thread } from "./thread.ts";

const SUBSCRIBE_AGAIN_MS = 30;

export type TurnEvents = {
  "turn-started": [Thread];
  "turn-ended": [Thread, Turn, plan: string | undefined];
  "call-ended": [Thread, TurnItem];
};

interface FollowedThreads extends Pick<EventEmitter<TurnEvents>, "emit"> {
  listing: Listing;
  find(id: string): Thread | undefined;
  inOrder(thread: Thread, work: () => unknown): Promise<unknown>;
}

/** Hears of threads' turns, and catches up on what happened before a subscription began. */
export class Subscriptions {
  readonly #server: AppServer;
  readonly #host: AgentHost;
  readonly #threads: FollowedThreads;
  readonly #listing: Listing;

  constructor(server: AppServer, host: AgentHost, threads: FollowedThreads) {
    this.#server = server;
    this.#host = host;
    this.#threads = threads;
    this.#listing = threads.listing;
    this.#followTurns();
  }

  #followTurns(): void {
    const follow = <Schema extends z.ZodType<{ threadId: string }>>(
      method: string,
      schema: Schema,
      apply: (thread: Thread, news: z.output<Schema>) => unknown,
    ): void =>
      this.#server.onNotification(method, schema, (news) => {
        const thread = this.#threads.find(news.threadId);
        return thread && this.#threads.inOrder(thread, () => apply(thread, news));
      });
    follow("turn/started", TurnNews, (thread, { turn }) => this.#begin(thread, turn));
    follow("turn/completed", TurnNews, (thread, { turn }) => this.#end(thread, turn));
    follow("item/started", ItemNews, (thread, { item }) =>
      this.#listing.tell(thread, itemStarted(thread, item)),
    );
    follow("item/completed", ItemNews, (thread, { item }) => {
      this.#threads.emit("call-ended", thread, item);
      return this.#listing.tell(thread, itemCompleted(thread, item));
    });
    follow("thread/settings/updated", OfThread.extend({ threadSettings: Settings }), (thread, news) => {
      thread.settings = news.threadSettings;
      this.#listing.show(thread);
    });
  }

  async subscribe(thread: Thread): Promise<void> {
    const params = { threadId: thread.id, excludeTurns: true, initialTurnsPage: { limit: 1 } };
    // Resuming a thread that has been unloaded meanwhile would load it again.
    const resume = async (): Promise<z.infer<typeof Resumed> | undefined> =>
      this.#threads.find(thread.id) &&
      this.#server.call("thread/resume", params, Resumed).catch(() => undefined);
    thread.resumedAt = steadyNow();
    // Codex refuses until the thread's first turn has been saved.
    const hasTurn = thread.missedTurn || thread.isActive;
    const resumed = await (hasTurn ? poll(resume, CONFIRM_MS, SUBSCRIBE_AGAIN_MS) : resume());
    if (!resumed) return;
    thread.resumedAt = steadyNow();
    thread.subscribed = true;
    thread.settings = resumed;
    this.#listing.show(thread);
    const last = resumed.initialTurnsPage?.data[0];
    const mayBeNews = thread.missedTurn || thread.unheardSince !== undefined;
    if (last) await this.#catchUp(thread, mayBeNews ? await this.#onceSaved(thread, last) : last);
    thread.missedTurn = false;
    thread.unheardSince = undefined;
  }

  /** A turn that has just ended reads as interrupted, with no time, until its real end has been saved. */
  async #onceSaved({ id: threadId }: Thread, turn: Turn): Promise<Turn> {
    const isSaved = ({ status, completedAt }: Turn): boolean =>
      status !== "interrupted" || Boolean(completedAt);
    const read = async (): Promise<Turn | undefined> =>
      (await this.#server.call("thread/turns/list", { threadId, limit: 1 }, TurnPage)).data.find(isSaved);
    return isSaved(turn) ? turn : ((await poll(read, CONFIRM_MS, SUBSCRIBE_AGAIN_MS)) ?? turn);
  }

  async #catchUp(thread: Thread, turn: Turn): Promise<void> {
    const session = this.#listing.sessionOf(thread.id);
    if (turn.id === thread.endedTurnId) return;
    if (turn.status === "inProgress" || thread.missedTurn || this.#endedUntold(thread, turn)) {
      const isOver = turn.status !== "inProgress";
      const late = isOver || Date.now() - (turn.startedAt ?? 0) * 1000 > BACKLOG_MS;
      this.#begin(thread, turn, { joinedLate: true });
      for (const item of turn.items) await this.#listing.tell(thread, itemCompleted(thread, item), { late });
      if (turn.status === "completed" && thread.turn) thread.turn.plan = await this.#planOf(thread, turn);
      if (isOver) await this.#end(thread, turn);
    } else if (session) {
      // It is no news. If its reply is still due, the inbox finds that in the transcript.
      thread.endedTurnId = turn.id;
      const end = turnEnded(turn, undefined);
      const rest = end.type === "interrupted" ? INTERRUPTED : FINISHED;
      const activity = end.type === "failed" ? { state: "error" as const, reason: end.reason } : rest;
      this.#host.sessions.update(session, { activity });
    }
  }

  #endedUntold({ id, unheardSince = Infinity }: Thread, { completedAt }: Turn): boolean {
    const second = completedAt ?? 0;
    return second >= Math.floor(unheardSince / 1000) && second * 1000 > this.#host.requests.turnToldAt(id);
  }

  /** A turn's summary leaves its plan out. */
  async #planOf({ id: threadId }: Thread, { id }: Turn): Promise<string | undefined> {
    const params = { threadId, limit: 1, itemsView: "full" };
    const page = await this.#server.call("thread/turns/list", params, TurnPage).catch(() => undefined);
    return page?.data.find((turn) => turn.id === id)?.items.findLast(({ type }) => type === "plan")?.text;
  }

  #begin(thread: Thread, { id }: Turn, { joinedLate = false } = {}): void {
    if (thread.turn?.id === id || thread.endedTurnId === id) return;
    thread.turn = { id, joinedLate, callIds: new Set() };
    this.#threads.emit("turn-started", thread);
  }

  async #end(thread: Thread, turn: Turn): Promise<void> {
    if (thread.endedTurnId === turn.id) return;
    const heard = thread.turn;
    thread.turn = undefined;
    thread.endedTurnId = turn.id;
    thread.calls.clear();
    const plan = turn.status === "completed" ? heard?.plan : undefined;
    // A plan is put to the person in place of a reply.
    if (!plan) await this.#listing.tell(thread, turnEnded(turn, heard));
    this.#threads.emit("turn-ended", thread, turn, plan);
    this.letRest(thread);
  }

  /** A subscriber keeps a thread loaded. With no terminal to watch, only its unloading shows that it is over. */
  letRest(thread: Thread): void {
    if (!thread.isActive && !thread.turn && !this.#listing.sessionOf(thread.id)?.process)
      this.unsubscribe(thread);
  }

  unsubscribe(thread: Thread): void {
    if (!thread.subscribed) return;
    thread.subscribed = false;
    this.#server.call("thread/unsubscribe", { threadId: thread.id }, z.unknown()).catch(() => {});
  }
}
