// A request's life, as one pure function. session-requests.ts feeds it and carries out its effects.
//
//   raised, restored ──▶ waiting ── answered by hook ──▶ sent ────── heard ────────▶ over
//                           ├────── answered by keys ──▶ pressing ── keys-done ────▶ over
//                           └────── observed, heard, session-ended ────────────────▶ over
//
// Only `waiting` takes an answer, and nothing leads back to it.
import { isDeepStrictEqual } from "node:util";
import type { Answer, AnswerPath } from "../../../../shared/inbox/contract.ts";
import { MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import type { Delivery, Ending } from "../../requests.ts";
import type { AgentStatus } from "../../session.ts";
import { callSignature } from "../calls/tools.ts";
import type { Happening } from "../hooks/events.ts";
import { dialogIn, type Finding, movedOn, type Observation, stillAsks, weigh } from "./evidence.ts";
import {
  type Facts,
  factsOf,
  isOpen,
  isWaiting,
  LAG_MS,
  pathOf,
  RECONNECT_MS,
  type Request,
} from "./request.ts";

interface Observed extends Observation {
  type: "observed";
  someoneAtDesk: boolean;
  wallAheadMs: number;
  /** A refused call would end its batch, and an event would say so. */
  isBatchEndDue: boolean;
}

interface Heard {
  type: "heard";
  happening: Happening;
  subagentId: string | null;
  /** When the server last found that some events had not reached it. */
  missedAt: number;
}

/** An event with an `id` is for that request. The others are for all of the session's. */
export type RequestEvent =
  | { type: "raised" | "answered-by-rule"; id: string; facts: Facts }
  | { type: "restored"; id: string; facts: Facts; status: AgentStatus | null }
  | { type: "hook-opened" | "hook-dropped" | "answered-by-keys" | "keys-done"; id: string }
  | { type: "answered-by-hook"; id: string; answer: Answer }
  | Observed
  | Heard
  /** `since` is by the wall clock, as the session file's times are. */
  | { type: "events-missed"; since: number }
  | { type: "session-ended" };

export type Effect =
  /** With no answer, the hook leaves the request to the terminal. */
  | { type: "end-hook"; answer?: Answer }
  | { type: "close-card"; ending: Ending }
  | { type: "refresh-card"; path: AnswerPath }
  | { type: "confirm"; delivery: Delivery }
  | { type: "report-run"; ran: boolean }
  | { type: "save-facts" }
  /** The session waits for this request, so its dialog needs no card of its own. */
  | { type: "explain-wait" }
  | { type: "observe-soon" };

export interface Step {
  requests: Request[];
  /** In order, each with its request as the step left it. */
  effects: (Effect & { request: Request })[];
}

/** One request during one step. `request` is a copy, which the transitions write to. */
interface Draft {
  request: Request;
  now: number;
  emit(effect: Effect): void;
}

/** Takes all of one session's requests, since they share its screen. */
export function step(before: Request[], event: RequestEvent, now: number): Step {
  const all = "facts" in event ? [...before, newRequest(event.id, event.facts, now)] : before;
  const findings = event.type === "observed" ? weigh(all, event, now) : undefined;
  const effects: Step["effects"] = [];
  const after = all.map((old) => {
    if ("id" in event && event.id !== old.id) return old;
    const request = { ...old };
    const emit = (effect: Effect): void => void effects.push({ ...effect, request });
    advance({ request, now, emit }, event, all, findings?.get(old.id));
    return request;
  });
  const over = after.filter(({ stage }) => stage.name === "over");
  const kept = over.filter(({ awaitsRun }) => awaitsRun).slice(-MAX_PENDING_PER_SESSION);
  return { requests: after.filter((one) => !over.includes(one) || kept.includes(one)), effects };
}

function newRequest(id: string, facts: Facts, now: number): Request {
  const hook = { hookOpen: false, hookDueBy: now + RECONNECT_MS, awaitsHook: false };
  // A call whose id is not known could be taken for a later one, so nothing is said of its run.
  const awaitsRun = Boolean(facts.callId);
  return { ...facts, ...hook, id, stage: { name: "waiting" }, awaitsRun, dialog: undefined };
}

function advance(draft: Draft, event: RequestEvent, all: Request[], finding: Finding | undefined): void {
  const { request, now, emit } = draft;
  switch (event.type) {
    case "raised":
      if (!request.hidden) emit({ type: "explain-wait" });
      break;
    case "answered-by-rule":
      request.stage = { name: "over" };
      break;
    case "restored":
      restore(draft, event.status);
      break;
    case "hook-opened":
      Object.assign(request, { hookOpen: true, awaitsHook: false });
      if (!isWaiting(request)) endHook(draft);
      break;
    case "hook-dropped":
      // A No in the terminal kills the hook, and the event that says so is just behind.
      if (request.hookOpen) request.hookDueBy = now + LAG_MS;
      endHook(draft);
      break;
    case "answered-by-hook":
      if (!isWaiting(request) || !request.hookOpen) break;
      request.stage = { name: "sent", denied: event.answer.decision === "deny", at: now, confirmed: false };
      endHook(draft, event.answer);
      // Nothing else can answer a request that has no dialog.
      if (request.hidden) confirm(draft, "taken");
      break;
    case "answered-by-keys":
      if (!isWaiting(request)) break;
      request.stage = { name: "pressing" };
      endHook(draft);
      break;
    case "keys-done":
      if (request.stage.name === "pressing") request.stage = { name: "over" };
      break;
    case "observed":
      observe(draft, event, finding);
      break;
    case "heard":
      if (event.subagentId !== request.subagentId) break;
      hear(draft, event);
      if (request.awaitsRun) hearRun(draft, event, all);
      break;
    case "events-missed":
      // The end of its call may be among them, and a wait that began since may be a later call's.
      if (!request.seen && !request.hidden && (request.waitingSince ?? Infinity) >= event.since)
        request.unproven = true;
      break;
    case "session-ended":
      end(draft, "gone");
      request.awaitsRun = false;
      break;
  }
}

/** What happened while the server was down went unseen: a dialog that looks the same may be another. */
function restore(draft: Draft, status: AgentStatus | null): void {
  const { request, now } = draft;
  // Moves the stored times onto this server's steady clock, which began at the wall clock's time.
  request.askedAt += request.wallAheadMs ?? 0;
  request.askedBy += request.wallAheadMs ?? 0;
  request.wallAheadMs = 0;
  // The wall clock was set back while no server was running to notice.
  if (request.askedAt > now) request.askedAt = status?.steadySince ?? now;
  request.unproven = request.waitingSince === null && !request.hidden;
  request.awaitsHook = request.hidden;
  request.awaitsRun = false;
  const over = request.unproven
    ? !stillAsks(request.askedBy, status)
    : request.waitingSince !== null && movedOn(request, status, now);
  if (over) end(draft, "answered-elsewhere");
}

function observe(draft: Draft, observed: Observed, finding: Finding | undefined): void {
  const { request, now, emit } = draft;
  const { stage } = request;
  const { status } = observed;
  if (request.awaitsHook && pathOf(request, now) !== "direct") end(draft, "gone");
  if (stage.name === "pressing" && (status?.since ?? null) === request.waitingSince)
    emit({ type: "explain-wait" });
  if (!finding) return;

  const known = factsOf(request);
  Object.assign(request, finding.learnt);
  if (stage.name === "sent") {
    // A No in the terminal also ends the wait, leaving the session idle; a Yes there beats a denial
    // without a sign. Events tell those apart. Where none is due, a denial is given a moment.
    const isBorneOut = stage.denied
      ? !observed.isBatchEndDue && now - stage.at > LAG_MS
      : status?.kind !== "idle";
    if (finding.over && isBorneOut) confirm(draft, "taken");
  } else if (finding.over) end(draft, "answered-elsewhere");
  else if (pathOf(request, now) === "none" && !status && !dialogIn(observed)) end(draft, "gone");
  else {
    const path = pathOf(request, now);
    const deskWantsIt = observed.someoneAtDesk && now - request.askedAt > LAG_MS;
    if (request.hidden && (path !== "direct" || deskWantsIt)) reveal(draft, observed.wallAheadMs);
    if (!isDeepStrictEqual(factsOf(request), known)) emit({ type: "save-facts" });
    emit({ type: "refresh-card", path });
  }
  // A wait that began after it ended is another's.
  if (!request.hidden && !(finding.over && movedOn(request, status, now))) emit({ type: "explain-wait" });
}

/** Hook events are exact: they also correct an answer that lost a race with the terminal. */
function hear(draft: Draft, { happening, missedAt }: Heard): void {
  const { request, now } = draft;
  const { stage, call, callId } = request;
  const denied = stage.name === "sent" && stage.denied;
  // What follows from the lack of an earlier event holds only if none has been missed.
  const infer = (delivery: Delivery): void => {
    if (stage.name === "sent" && missedAt < stage.at) confirm(draft, delivery);
  };
  switch (happening.type) {
    case "tool-ran": {
      const hasIds = callId && happening.callId;
      const isOwn = hasIds
        ? callId === happening.callId
        : callSignature(call) === callSignature(happening.call);
      if (!isOwn) return;
      const delivery = denied ? "overtaken" : "taken";
      // With no id, it may be a later call that looks the same.
      if (hasIds) confirm(draft, delivery);
      else infer(delivery);
      break;
    }
    case "batch-ended":
      // A call with no known id counts as ended too, or a later call that looks the same would be taken for
      // it.
      if (callId && !happening.callIds.includes(callId)) return;
      infer(denied ? "taken" : "overtaken");
      break;
    case "interrupted":
      if (isOpen(request, now)) infer("overtaken");
      break;
    case "stopped":
    case "failed":
      if (isOpen(request, now)) infer("taken");
      break;
    case "started":
    case "subagent-stopped":
      end(draft, "gone");
      return;
    default:
      return;
  }
  end(draft, "answered-elsewhere");
}

/** Whether the call ran may be heard long after its card has closed. */
function hearRun({ request, emit }: Draft, { happening, subagentId, missedAt }: Heard, all: Request[]): void {
  const conclude = (ran?: boolean): void => {
    request.awaitsRun = false;
    // The event of its run may have been missed. `askedBy` is up to a second late.
    const isSure = ran || (ran === false && missedAt < request.askedBy - 1000);
    if (isSure) emit({ type: "report-run", ran });
  };
  switch (happening.type) {
    case "tool-ran":
      if (happening.callId === request.callId) conclude(true);
      break;
    case "batch-ended":
      if (happening.callIds.some((id) => id === request.callId)) conclude(false);
      break;
    case "interrupted": {
      // Of several calls, a refusal does not say which it was: another may have been running.
      const isAlone = all.filter((one) => one.awaitsRun && one.subagentId === subagentId).length === 1;
      conclude(happening.byRefusal && isAlone ? false : undefined);
      break;
    }
    case "started":
    case "stopped":
    case "failed":
    case "subagent-stopped":
      conclude();
      break;
  }
}

/** Ends the hook that keeps a background subagent's dialog out of the terminal. */
function reveal(draft: Draft, wallAheadMs: number): void {
  endHook(draft);
  Object.assign(draft.request, { hookDueBy: 0, hidden: false, askedAt: draft.now, wallAheadMs });
  draft.emit({ type: "observe-soon" });
}

function confirm({ request, emit }: Draft, delivery: Delivery): void {
  if (request.stage.name !== "sent") return;
  request.stage = { ...request.stage, confirmed: true };
  emit({ type: "confirm", delivery });
}

function endHook({ request, emit }: Draft, answer?: Answer): void {
  if (request.hookOpen) emit({ type: "end-hook", answer });
  request.hookOpen = false;
}

function end(draft: Draft, ending: Ending): void {
  if (isWaiting(draft.request)) draft.emit({ type: "close-card", ending });
  endHook(draft);
  draft.request.stage = { name: "over" };
}
