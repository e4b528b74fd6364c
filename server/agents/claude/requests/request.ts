// The state of a request that came by a hook: a permission, a question or a plan. life.ts changes it.
import type { AnswerPath } from "../../../../shared/inbox/contract.ts";
import { CONFIRM_MS } from "../../../../shared/inbox/limits.ts";
import type { ToolCall } from "../calls/tools.ts";
import type { Dialog } from "../screen/screen.ts";

/** The session file and the screen may each trail a hook by this much. */
export const LAG_MS = 700;

/** How long to wait for a hook after a restart of the server. The script asks again every half second. */
export const RECONNECT_MS = 2500;

/** What outlives a restart. It is stored as the item's memo, so these names stay. Times are `steadyNow`'s. */
export interface Facts {
  call: ToolCall;
  /** Null if the start of its call, which alone carries the id, was not heard. */
  callId: string | null;
  subagentId: string | null;
  /** The earliest that it can have been asked. Its dialog cannot have been up before this. */
  askedAt: number;
  /** The latest that it can have been asked. */
  askedBy: number;
  /** How far the wall clock was ahead of those two times. */
  wallAheadMs?: number;
  /** It came late, or events were missed before `waitingSince` was known: a later wait may pass for its own. */
  unproven?: boolean;
  /** Its dialog has been on the screen. */
  seen: boolean;
  /**
   * True for a subagent's request with no dialog yet. A background subagent shows none until the hook ends.
   */
  hidden: boolean;
  /** When the session file turned to `waiting` for this request. It tells one wait from the next. */
  waitingSince: number | null;
}

export type Stage =
  /** Its card is up. */
  | { name: "waiting" }
  /** A device's answer has gone out through the hook. Hook events can still overturn a confirmed one. */
  | { name: "sent"; denied: boolean; at: number; confirmed: boolean }
  /** A device's answer is being typed into its dialog. */
  | { name: "pressing" }
  | { name: "over" };

export interface Request extends Facts {
  /** Its item's id. */
  id: string;
  stage: Stage;
  hookOpen: boolean;
  /** Until then, a hook that is not open is expected back. */
  hookDueBy: number;
  /** It had no dialog when the server stopped, so only its hook can show that it still waits. */
  awaitsHook: boolean;
  /** Whether its call ran is yet to be heard. Nothing else shows how the terminal answered. */
  awaitsRun: boolean;
  /** Its dialog, while that is on the screen and can be no other request's. */
  dialog: Dialog | undefined;
}

export function factsOf(request: Request): Facts {
  const { call, callId, subagentId, askedAt, askedBy, wallAheadMs, unproven, seen, hidden, waitingSince } =
    request;
  return { call, callId, subagentId, askedAt, askedBy, wallAheadMs, unproven, seen, hidden, waitingSince };
}

export const isWaiting = ({ stage }: Request): boolean => stage.name === "waiting";

/** Its dialog may still be up: it is unanswered, or its answer is not confirmed yet. */
export function isOpen({ stage }: Request, now: number): boolean {
  return stage.name === "sent" ? !stage.confirmed && now < stage.at + CONFIRM_MS : stage.name === "waiting";
}

/** How an answer could reach it. */
export function pathOf({ hookOpen, hookDueBy, dialog }: Request, now: number): AnswerPath {
  if (hookOpen || now < hookDueBy) return "direct";
  return dialog?.options.some(({ meaning }) => meaning === "allow") ? "screen" : "none";
}
