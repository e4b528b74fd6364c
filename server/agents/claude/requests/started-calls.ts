import { BACKLOG_MS } from "../../../../shared/agents/limits.ts";
import { MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import type { ToolCall } from "../calls/tools.ts";
import { callSignature } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";

export interface Started {
  callId: string | null;
  call: ToolCall;
  subagentId: string | null;
  at: number;
  /** A request or a ruling has been tied to it. */
  isTaken: boolean;
  /** It may end while its request is still being checked against the rules. */
  hasEnded: boolean;
}

const isFollowedWhole = ({ at }: Started, missedAt: number): boolean => at > missedAt + BACKLOG_MS;

/** A session's calls that have begun and not ended. Only their start carries their id. */
export class StartedCalls {
  #calls: Started[] = [];
  /** A Yes in the terminal leaves the hook running, so its request can arrive after the call has run. */
  #lastRun: Started | undefined;
  #hearsBatches = false;

  /** Whether a request may be on its way. */
  get any(): boolean {
    return this.#calls.some(({ isTaken }) => !isTaken);
  }

  /** One call is all that its batch waits for, so if that is refused, an event says so at once. */
  get isBatchEndDue(): boolean {
    return this.#hearsBatches && this.#calls.length <= 1;
  }

  note({ happening, subagent }: Pick<HookEvent, "happening" | "subagent">, now: number): void {
    const subagentId = subagent?.id ?? null;
    this.#hearsBatches ||= happening.type === "batch-ended";
    switch (happening.type) {
      case "tool-started": {
        const { callId, call } = happening;
        this.#calls.push({ callId, call, subagentId, at: now, isTaken: false, hasEnded: false });
        this.#calls = this.#calls.slice(-MAX_PENDING_PER_SESSION);
        break;
      }
      case "tool-ran":
        this.#lastRun = this.#calls.find(({ callId }) => callId && callId === happening.callId);
        this.#end(({ callId, call }) =>
          callId ? callId === happening.callId : callSignature(call) === callSignature(happening.call),
        );
        break;
      case "batch-ended":
      case "stopped":
      case "failed":
      case "interrupted":
      case "subagent-stopped":
        this.#end((started) => started.subagentId === subagentId);
        break;
    }
  }

  /**
   * Call it as the request arrives, before any later event is noted. Of two like calls it gives the first,
   * unless that one's end may have been among the events that were last missed, at `missedAt`. With none
   * under way it gives the call that has just run, unless the start of another may have been missed.
   */
  take(call: ToolCall, subagentId: string | null, missedAt: number): Started | undefined {
    const signature = callSignature(call);
    const isLike = (one: Started): boolean =>
      one.subagentId === subagentId && callSignature(one.call) === signature;
    const lastRun = this.#lastRun && isFollowedWhole(this.#lastRun, missedAt) ? [this.#lastRun] : [];
    const underWay = this.#calls.filter(isLike);
    const like = (underWay.length ? underWay : lastRun.filter(isLike)).filter(({ isTaken }) => !isTaken);
    const match = like.find((one) => isFollowedWhole(one, missedAt)) ?? like.at(-1);
    if (match) match.isTaken = true;
    return match;
  }

  /** Whether it is known to be the session's only call, and so the one that any dialog is about. */
  isOnlyCall(started: Started | undefined, missedAt: number): boolean {
    const [first, ...others] = this.#calls;
    return first !== undefined && first === started && !others.length && isFollowedWhole(first, missedAt);
  }

  #end(isOver: (started: Started) => boolean): void {
    for (const started of this.#calls) started.hasEnded = isOver(started);
    this.#calls = this.#calls.filter(({ hasEnded }) => !hasEnded);
  }
}
