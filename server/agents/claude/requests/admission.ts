// Whether a hook's request gets a card at all. One that does not is left to unhooked-dialog.ts.
import { MAX_DETAIL_BYTES, MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import type { AgentStatus } from "../../session.ts";
import type { ToolCall } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";
import { stillAsks } from "./evidence.ts";
import { type Facts, isWaiting, LAG_MS, type Request } from "./request.ts";
import type { Started } from "./started-calls.ts";

export interface Asking extends Pick<HookEvent, "askedBy" | "askedBefore" | "subagent"> {
  call: ToolCall;
  /** The start of its call, if that was heard. */
  started: Pick<Started, "callId" | "at" | "hasEnded"> | undefined;
  /** When events were last found to have gone missing. */
  missedAt: number;
  /** No other call is under way, and no event has been missed since this one began. */
  isOnlyCall: boolean;
  isHookGone: boolean;
  status: AgentStatus | null;
  inTmux: boolean;
}

export const fitsOnCard = (call: ToolCall): boolean =>
  Buffer.byteLength(JSON.stringify(call)) <= MAX_DETAIL_BYTES;

/** Undefined for a request that may be over already, or that no card can show whole. */
export function admit(others: Request[], asking: Asking, now: number): Facts | undefined {
  const { call, askedBy, askedBefore, subagent, started, status } = asking;
  if (started?.hasEnded) return undefined;
  // After a server crash, this request cannot be told from a later one like it. In tmux, the screen gives it
  // a card instead.
  if (askedBefore && asking.inTmux) return undefined;
  const late = askedBefore || now > askedBy + LAG_MS;
  // Times are only a guess at whose wait it is: a busy machine or a step of the clock can put them out.
  const isItsWait = asking.isOnlyCall && status?.kind === "waiting";
  const unproven = late && !isItsWait;
  // A No in the terminal kills the hook.
  if (unproven && (asking.isHookGone || !stillAsks(askedBy, status))) return undefined;
  if (others.filter(isWaiting).length >= MAX_PENDING_PER_SESSION || !fitsOnCard(call)) return undefined;
  return {
    call,
    subagentId: subagent?.id ?? null,
    callId: started?.callId ?? null,
    askedAt: Math.min(started?.at ?? askedBy, (late && status?.steadySince) || Infinity),
    askedBy,
    unproven: unproven || (started !== undefined && started.at < asking.missedAt),
    seen: false,
    hidden: subagent !== null,
    waitingSince: null,
  };
}
