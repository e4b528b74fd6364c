// What the session file and the screen say of a request. A Yes in the terminal sends no event until
// its tool ends, and leaves the hook running, so only these two can tell of it in time.

import type { AgentStatus } from "../../session.ts";
import { matchDialog } from "../calls/dialog-match.ts";
import type { Dialog, ScreenReading } from "../screen/screen.ts";
import { type Facts, isOpen, LAG_MS, RECONNECT_MS, type Request } from "./request.ts";

export interface Observation {
  /** Null for a Claude Code that writes no session file. */
  status: AgentStatus | null;
  /** Undefined outside tmux, and when there was no need to look. */
  screen: ScreenReading | undefined;
  /** The mark of that screen's capture. */
  mark?: string;
}

export interface Finding {
  /** Its dialog has been answered, by someone. */
  over: boolean;
  learnt: Pick<Request, "dialog" | "seen" | "hidden" | "waitingSince">;
}

export function dialogIn({ screen }: Observation): Dialog | undefined {
  return screen?.showing === "dialog" ? screen.dialog : undefined;
}

/**
 * Whether the session file has stopped saying `waiting` since this request began, or says so for a later one.
 */
export function movedOn({ askedAt, waitingSince }: Facts, status: AgentStatus | null, now: number): boolean {
  if (!status || status.steadySince < askedAt) return false;
  if (waitingSince !== null) return status.since !== waitingSince;
  return status.kind !== "waiting" && now - askedAt > LAG_MS;
}

/**
 * Whether a request that reaches the server late, after a crash or a stall, still waits. An open hook proves
 * nothing, since it outlives a Yes in the terminal, so the session file decides.
 */
export function stillAsks(askedBy: number, status: AgentStatus | null): boolean {
  if (!status) return true;
  // Any other status must be older than the request, which means that its dialog is yet to come.
  return status.steadySince <= (status.kind === "waiting" ? askedBy + LAG_MS : askedBy - 1000);
}

/** Whether the open requests leave a doubt that only the screen can settle. Reading it takes a process. */
export function needsScreen(open: Request[], status: AgentStatus, now: number): boolean {
  if (!open.length) return status.kind === "waiting";
  return open.some((request) => {
    const isLookedFor = (request.unproven && !request.hidden) || now - request.askedAt < RECONNECT_MS;
    if (!request.hookOpen || (!request.seen && isLookedFor)) return true;
    return request.hidden ? status.kind === "waiting" : open.length > 1 || movedOn(request, status, now);
  });
}

/** A finding for each request whose dialog may be up. They share one screen, so they are weighed together. */
export function weigh(all: Request[], observation: Observation, now: number): Map<string, Finding> {
  const requests = all.filter((request) => isOpen(request, now) && !request.awaitsHook);
  const { status, screen } = observation;
  const dialog = dialogIn(observation);
  const shown = dialog ? matchDialog(dialog, requests) : [];
  const inQueue = requests.filter((request) => !request.hidden || shown.includes(request)).length;
  const waiting = status?.kind === "waiting" ? status : undefined;

  function isOver(request: Request): boolean {
    const hasMovedOn = movedOn(request, status, now);
    // At first, the screen may still show the dialog before its own.
    const isInDoubt = request.unproven && now - request.askedAt > LAG_MS;
    // Another request's dialog keeps the file at "waiting", so go by how many the dialog says are queued.
    const mayBeOver = request.seen || isInDoubt || request.stage.name === "sent" || hasMovedOn;
    if (dialog && shown.length) return inQueue > dialog.queued && mayBeOver;
    if (isInDoubt && !request.seen && dialog?.whole && dialog.queued === 1) return true;
    return status ? hasMovedOn : request.seen && screen?.showing === "prompt";
  }

  function findingFor(request: Request): Finding {
    const isShown = shown.includes(request);
    const waitsForIt = waiting !== undefined && waiting.steadySince >= request.askedAt;
    // With no screen to read, a lone request is the only thing that the session can be waiting for.
    const hidden = request.hidden && !isShown && !(waitsForIt && !screen && requests.length === 1);
    const joinsWait = request.waitingSince === null && (waitsForIt || now - request.askedAt > LAG_MS);
    return {
      over: !request.hidden && !isShown && isOver(request),
      learnt: {
        dialog: isShown && shown.length === 1 ? dialog : undefined,
        seen: request.seen || isShown,
        hidden,
        waitingSince: waiting && !hidden && (isShown || joinsWait) ? waiting.since : request.waitingSince,
      },
    };
  }

  return new Map(requests.map((request) => [request.id, findingFor(request)]));
}
