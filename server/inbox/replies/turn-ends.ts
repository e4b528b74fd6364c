import { EventEmitter } from "node:events";
import { BACKLOG_MS } from "../../../shared/agents/limits.ts";
import { RECENT_TURN_MS, TURN_SETTLE_MS } from "../../../shared/inbox/limits.ts";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { Agents } from "../../agents/agents.ts";
import type { AgentEvent } from "../../agents/session.ts";
import { steadyNow, toSteady } from "../../platform/clock.ts";
import type { SessionParts } from "../../sessions/index.ts";
import type { ListedSession } from "../../sessions/sessions.ts";
import type { Core } from "../../transport/core.ts";
import type { ToldTurns } from "../told-turns.ts";
import { whoWatched } from "./watching.ts";

const LOOK_AGAIN_MS = 500;

/** A turn that may be over, until it is known whether anyone has to be told. */
interface Ending {
  /** Set once the agent has said that it stopped. */
  stopped?: { reply: string | null };
  /** A reply in the transcript that is older than this belongs to an earlier turn. */
  begunAt: number;
  /** When the session came to rest. */
  restedAt?: number;
  touchedAt?: number;
  /**
   * Input at its terminal suggests that a person saw the end. The agent may yet report that it was left idle.
   */
  seemsWatched?: boolean;
  timer?: NodeJS.Timeout;
}

/** `finished`: it ended with no message. */
export type TurnEnd = { type: "replied"; text: string } | { type: "finished" } | { type: "failed" };

const isAtRest = ({ state }: Session): boolean => state === "idle" || state === "error";

/**
 * Whether this change of state ends a turn. A failed session returns to `error` after a local command too, so
 * that counts only for a session that sends no events.
 */
function hasRun({ view, heard }: ListedSession, before: Session): boolean {
  return view.state === "error" ? !heard : before.state !== "idle";
}

/** Emits each turn that has really ended with nobody watching. */
export class TurnEnds extends EventEmitter<{
  unwatched: [ListedSession, TurnEnd];
  watched: [ListedSession];
}> {
  readonly #core: Core;
  readonly #sessionParts: SessionParts;
  readonly #told: ToldTurns;
  /** A turn that ended after this, and before the server started, is still news. */
  readonly #recently = Date.now() - RECENT_TURN_MS;
  readonly #endings = new Map<ListedSession, Ending>();
  /** The last turn that was dealt with: the `since` of the status that it left, and its reply if that was told. */
  readonly #settled = new WeakMap<ListedSession, { since: number; text?: string }>();
  /** Set while events that were held up may still come. */
  #catchUp: { since: number; timer: NodeJS.Timeout } | undefined;
  /** When events last went unheard: at the start, or since. */
  #missedAt = Date.now();
  readonly #foundLate = new Map<ListedSession, NodeJS.Timeout>();

  constructor(core: Core, sessionParts: SessionParts, told: ToldTurns) {
    super();
    this.#core = core;
    this.#sessionParts = sessionParts;
    this.#told = told;
    sessionParts.events.on("event", (event, session) => session && this.#hear(session, event));
    sessionParts.events.on("missed", (since) => this.#catchUpSoon(since));
    sessionParts.sessions.on("changed", (session, before) =>
      before ? this.#follow(session, before) : this.#catchUpIfFoundLate(session),
    );
    core.link.presence.on("touched", (sessionId) => {
      const session = sessionParts.sessions.find(sessionId);
      const ending = session && this.#endings.get(session);
      if (ending?.restedAt) ending.touchedAt = steadyNow();
    });
    core.onStop(() => {
      for (const timer of [this.#catchUp?.timer, ...this.#foundLate.values()]) clearTimeout(timer);
      for (const session of this.#endings.keys()) this.#forget(session);
    });
  }

  /** For turns that ended while the server was down, or just before. Call it before states are first read. */
  catchUpOnStored(): void {
    for (const session of this.#sessionParts.sessions.live()) {
      const { state, since } = session.view;
      const toldAt = this.#told.lastAt(session.conversationId);
      const hasJustFailed = session.activity.state === "error" && since > Math.max(this.#recently, toldAt);
      if (state === "idle" || hasJustFailed)
        this.#expectEnd(session, Math.max(toldAt, Math.min(since, this.#recently)));
    }
  }

  /** When a person last used the session, by the steady clock. */
  usedAt(session: ListedSession): number {
    return Math.max(this.#typedAt(session), this.#core.link.presence.touchedAt(session.id));
  }

  /** Looks in the transcript for a reply newer than `begunAt`, as when no event can have told of it. */
  #expectEnd(session: ListedSession, begunAt: number): void {
    const ending = this.#endings.get(session);
    // A state that was seen late makes its turn seem to have begun after its own reply.
    if (ending) ending.begunAt = Math.min(ending.begunAt, begunAt);
    else this.#begin(session, { begunAt });
  }

  #typedAt(session: ListedSession): number {
    return toSteady(this.#sessionParts.reconciler.typedAt(session));
  }

  #hear(session: ListedSession, { happening, subagent, headless }: AgentEvent): void {
    if (subagent || headless) return;
    if (happening.type === "prompted") this.#settled.delete(session);
    switch (happening.type) {
      case "stopped":
        this.#begin(session, { stopped: happening, begunAt: Date.now() });
        break;
      case "failed":
        this.#begin(session, { begunAt: Date.now() });
        break;
      case "left-idle": {
        const ending = this.#endings.get(session);
        if (ending?.seemsWatched) this.#tell(session, ending);
        break;
      }
      case "started":
      case "prompted":
      case "tool-started":
      case "interrupted":
        this.#forget(session);
    }
  }

  /** A turn whose last event is lost can be cancelled by its earlier ones, so each is looked for after those. */
  #catchUpSoon(missedSince: number): void {
    const since = Math.min(missedSince, this.#catchUp?.since ?? Infinity);
    const run = (): void => {
      this.#catchUp = undefined;
      for (const session of this.#sessionParts.sessions.live()) this.#catchUpOn(session, since);
    };
    this.#missedAt = Date.now();
    // After a stall the earlier timer is overdue, and would run before the states are current.
    clearTimeout(this.#catchUp?.timer);
    this.#catchUp = { since, timer: setTimeout(run, BACKLOG_MS) };
  }

  /** An agent that began while nothing was heard may have had a whole turn before it was listed. */
  #catchUpIfFoundLate(session: ListedSession): void {
    const startedAt = session.process?.startedAt ?? Infinity;
    if (startedAt > this.#missedAt) return;
    const run = (): void => {
      this.#foundLate.delete(session);
      const toldAt = this.#told.lastAt(session.conversationId);
      this.#catchUpOn(session, Math.max(startedAt, this.#recently), toldAt);
    };
    this.#foundLate.set(session, setTimeout(run, BACKLOG_MS));
  }

  /**
   * Pass `toldAt` only where no turn was seen to begin. After the clock is set back, it lies past the end of a
   * newer turn.
   */
  #catchUpOn(session: ListedSession, since: number, toldAt = 0): void {
    if (session.view.state !== "idle" || !session.status || this.#isHeadless(session)) return;
    const begunAt = Math.max(since, this.#settled.get(session)?.since ?? 0);
    const failedAt = this.#sessionParts.reconciler.readFailure(session, begunAt);
    if (!failedAt || failedAt > this.#told.lastAt(session.conversationId))
      this.#expectEnd(session, Math.max(begunAt, toldAt));
  }

  #isHeadless({ process }: ListedSession): boolean {
    return this.#sessionParts.reconciler.reports.get(process?.pid ?? 0)?.headless ?? false;
  }

  #settle(session: ListedSession, text?: string): void {
    if (session.status) this.#settled.set(session, { since: session.status.since, text });
  }

  #settledAtThisRest(session: ListedSession): { text?: string } | undefined {
    const settled = this.#settled.get(session);
    return settled?.since === session.status?.since ? settled : undefined;
  }

  #follow(session: ListedSession, before: Session): void {
    const { view } = session;
    if (view.state === before.state) return;
    const ending = this.#endings.get(session);
    if (session.ending || this.#isHeadless(session)) this.#forget(session);
    else if (ending && !ending.seemsWatched) this.#begin(session, ending);
    else if (ending && !isAtRest(view)) this.#forget(session);
    else if (isAtRest(view) && hasRun(session, before)) this.#begin(session, { begunAt: before.since });
  }

  /**
   * Starts waiting to see whether anyone watched, but only once the session is idle: another hook may make
   * the agent go on.
   */
  #begin(session: ListedSession, { stopped, begunAt }: Ending): void {
    this.#forget(session);
    const ending: Ending = { stopped, begunAt };
    this.#endings.set(session, ending);
    if (!isAtRest(session.view)) return;
    ending.restedAt = steadyNow();
    ending.timer = setTimeout(() => this.#decide(session, ending), TURN_SETTLE_MS);
  }

  #decide(session: ListedSession, ending: Ending): void {
    const use = {
      typedAt: this.#typedAt(session),
      touchedAt: ending.touchedAt ?? this.#core.link.presence.touchedAt(session.id),
    };
    const watcher = whoWatched(ending.restedAt ?? 0, use, steadyNow());
    if (watcher === "undecided" || (watcher === "nobody" && this.#catchUp && !ending.stopped))
      ending.timer = setTimeout(() => this.#decide(session, ending), LOOK_AGAIN_MS);
    else if (watcher === "nobody") this.#tell(session, ending);
    else {
      this.#settle(session, this.#settledAtThisRest(session)?.text);
      if (watcher === "terminal") ending.seemsWatched = true;
      else this.#forget(session);
      if (ending.stopped) this.emit("watched", session);
    }
  }

  async #tell(session: ListedSession, ending: Ending): Promise<void> {
    const end = await describeEnd(this.#sessionParts.agents, session, ending);
    if (this.#endings.get(session) !== ending) return;
    this.#forget(session);
    if (!end) return;
    if (end.type === "replied") {
      // The transcript gave it first, and this is the turn's own event, come late.
      if (this.#settledAtThisRest(session)?.text === end.text.trim()) return;
      this.#settle(session, end.text.trim());
    }
    this.emit("unwatched", session, end);
  }

  #forget(session: ListedSession): void {
    clearTimeout(this.#endings.get(session)?.timer);
    this.#endings.delete(session);
  }
}

/** Undefined when no turn ended: a local command or an interruption also brings a session to rest. */
async function describeEnd(
  agents: Agents,
  session: ListedSession,
  { stopped, begunAt }: Ending,
): Promise<TurnEnd | undefined> {
  if (session.view.state === "error") return { type: "failed" };
  if (stopped?.reply?.trim()) return { type: "replied", text: stopped.reply };
  const last = await agents.lastReply(session);
  if (last && (stopped || last.at > begunAt)) return { type: "replied", text: last.text };
  return stopped && { type: "finished" };
}
