import { matchDialog } from "../calls/dialog-match.ts";
import type { ToolCall } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";
import type { Dialog, ScreenReading } from "../screen/screen.ts";
import type { AgentStatus } from "../sessions/session-files.ts";

/** The session file and the screen may each trail a hook by this much. */
export const LAG_MS = 700;

/** What is known of one permission request. It is stored with its item. Its times are `steadyNow`'s. */
export interface Request {
  call: ToolCall;
  callId: string | null;
  subagentId: string | null;
  /** Before this, its dialog cannot have been up. */
  askedAt: number;
  /** By this, it had been asked. */
  askedBy: number;
  /** How far the wall clock was ahead of those two times. */
  wallAheadMs?: number;
  /** A crash came before it was tied to a spell of waiting. */
  unproven?: boolean;
  /** Its dialog has been on the screen. */
  seen: boolean;
  /** A subagent's, with no dialog so far. In the background, none comes until the hook ends. */
  hidden: boolean;
  /** Which spell of `waiting` in the session file is this request's. */
  waitingSince: number | null;
  /** An answer has gone out through its hook. */
  replied?: boolean;
}

export interface Sight {
  now: number;
  status: AgentStatus | null;
  /** Undefined outside tmux, and when there was no need to look. */
  screen: ScreenReading | undefined;
}

export interface Verdict {
  /** Its dialog has been answered, by someone. */
  over: boolean;
  /** The dialog on the screen, when that is this request's and no other's. */
  dialog: Dialog | undefined;
  learnt: Pick<Request, "seen" | "hidden" | "waitingSince">;
}

export function dialogIn({ screen }: Sight): Dialog | undefined {
  return screen?.showing === "dialog" ? screen.dialog : undefined;
}

/** The session file has left the spell of waiting that this request belonged to. */
export function movedOn({ askedAt, waitingSince }: Request, { status, now }: Omit<Sight, "screen">): boolean {
  if (!status || status.steadySince < askedAt) return false;
  if (waitingSince !== null) return status.since !== waitingSince;
  return status.kind !== "waiting" && now - askedAt > LAG_MS;
}

/**
 * For a request that reaches the server late, after a crash or a stall. Its hook being open proves
 * nothing, since a hook outlives a Yes in the terminal: the wait that it began must still be going on.
 */
export function stillAsks({ askedBy }: Pick<HookEvent, "askedBy">, status: AgentStatus | null): boolean {
  if (!status) return true;
  // Any other state must be from before the second in which it asked, with the dialog yet to come.
  return status.steadySince <= (status.kind === "waiting" ? askedBy + LAG_MS : askedBy - 1000);
}

/**
 * Decides which of a session's requests still wait. A Yes in the terminal sends no event until
 * its tool ends, so that has to be read from the session file and the screen.
 */
export function judge(requests: Request[], sight: Sight): Verdict[] {
  const { now, status, screen } = sight;
  const dialog = dialogIn(sight);
  const shown = dialog ? matchDialog(dialog, requests) : [];
  const inQueue = requests.filter((request) => !request.hidden || shown.includes(request)).length;
  const waiting = status?.kind === "waiting" ? status : undefined;

  function isOver(request: Request): boolean {
    // With another request's dialog up the file still says "waiting", and the dialog's count tells.
    if (dialog && shown.length)
      return inQueue > dialog.queued && (request.seen || request.replied || movedOn(request, sight));
    if (request.unproven && !request.seen && dialog?.whole && dialog.queued === 1) return true;
    return status ? movedOn(request, sight) : request.seen && screen?.showing === "prompt";
  }

  return requests.map((request) => {
    const isShown = shown.includes(request);
    const waitsForIt = waiting !== undefined && waiting.steadySince >= request.askedAt;
    // With no screen to read, a lone request is the only thing that the session can be waiting for.
    const hidden = request.hidden && !isShown && !(waitsForIt && !screen && requests.length === 1);
    const joinsSpell = request.waitingSince === null && (waitsForIt || now - request.askedAt > LAG_MS);
    const waitingSince = waiting && !hidden && (isShown || joinsSpell) ? waiting.since : request.waitingSince;
    return {
      over: !request.hidden && !isShown && isOver(request),
      dialog: isShown && shown.length === 1 ? dialog : undefined,
      learnt: { seen: request.seen || isShown, hidden, waitingSince },
    };
  });
}
