import type { Card, Outcome } from "../../../../shared/inbox/contract.ts";
import { MAX_DETAIL_BYTES, MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import type { Inbox } from "../../../inbox/inbox.ts";
import { steadyNow, wallAheadMs } from "../../../platform/clock.ts";
import type { Log } from "../../../platform/log.ts";
import { Queue } from "../../../platform/queue.ts";
import type { Tracking } from "../../../sessions/index.ts";
import type { Tracked } from "../../../sessions/sessions.ts";
import { READY, THINKING } from "../../../sessions/state.ts";
import { cardForCall, withSetting } from "../calls/cards.ts";
import type { TargetFile } from "../calls/file-change.ts";
import type { ToolCall } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";
import { PLAN_MODE } from "../screen/modes.ts";
import { readScreen } from "../screen/screen.ts";
import { Aftermath } from "./aftermath.ts";
import type { Forms } from "./forms.ts";
import { dialogIn, judge, LAG_MS, movedOn, type Request, type Sight, stillAsks } from "./judge.ts";
import { Prompt, REASK_MS } from "./prompt.ts";
import { ScreenItem } from "./screen-item.ts";
import { readPane } from "./screen-reads.ts";
import { StartedCalls } from "./started-calls.ts";

export const HOOK_SOURCE = "hook";

/** When to look again after something happened, ahead of the reconciler's next turn. */
const FOLLOW_UPS_MS = [150, LAG_MS + 50];

export interface DeskParts {
  inbox: Inbox;
  tracking: Tracking;
  forms: Forms;
  log: Log;
}

/** Everything that one session is asking of a person, kept in step with its file and its screen. */
export class Desk {
  readonly session: Tracked;
  readonly screenItem: ScreenItem;
  readonly #parts: DeskParts;
  readonly #started = new StartedCalls();
  readonly #aftermath: Aftermath;
  #prompts: Prompt[] = [];
  readonly #looks = new Queue();
  #lookQueued = false;
  #modeBeforePlan: string | null = null;
  /** The dialog last on the screen, and when it was first seen. */
  shown = { identity: "", since: 0 };

  #timers: NodeJS.Timeout[] = [];

  constructor(session: Tracked, parts: DeskParts) {
    this.session = session;
    this.#parts = parts;
    this.#aftermath = new Aftermath(parts.inbox);
    this.screenItem = new ScreenItem(parts.inbox);
    this.noteMode();
  }

  noteMode(): void {
    if (this.session.mode !== PLAN_MODE) this.#modeBeforePlan = this.session.mode;
  }

  find(matches: (prompt: Prompt) => boolean): Prompt | undefined {
    return this.#prompts.find(matches);
  }

  restore(prompt: Prompt): void {
    // What happened while the server was down went unseen: a dialog that looks the same may be another.
    const { request } = prompt;
    const { status } = this.session;
    // This run's steady clock began at the wall clock's time, which the last run's had fallen behind.
    request.askedAt += request.wallAheadMs ?? 0;
    request.askedBy += request.wallAheadMs ?? 0;
    request.wallAheadMs = 0;
    // The wall clock was set back while no server was running to notice.
    if (request.askedAt > steadyNow()) request.askedAt = status?.steadySince ?? steadyNow();
    request.unproven = request.waitingSince === null && !request.hidden;
    prompt.awaitsHook = request.hidden;
    const over = request.unproven
      ? !stillAsks(request, status)
      : request.waitingSince !== null && movedOn(request, { status, now: steadyNow() });
    if (over) prompt.end("answered-elsewhere");
    else this.#prompts.push(prompt);
  }

  /** Undefined for a request that no card can show whole, or that may be over. It is left to the screen. */
  open(key: string, call: ToolCall, event: HookEvent, file: TargetFile | undefined): Prompt | undefined {
    const { subagent } = event;
    const { inbox } = this.#parts;
    const subagentId = subagent?.id ?? null;
    const started = this.#started.take(call, subagentId);
    const { status } = this.session;
    const late = event.askedBefore || steadyNow() > event.askedBy + LAG_MS;
    // A crash also lost the events that tell it from a like request after it. The screen needs none.
    if (event.askedBefore && this.session.pane) return undefined;
    if ((late && !stillAsks(event, status)) || this.screenItem.hasAnswered(status)) return undefined;
    const crowded = this.#prompts.filter(({ pending }) => pending).length >= MAX_PENDING_PER_SESSION;
    if (crowded || Buffer.byteLength(JSON.stringify(call)) > MAX_DETAIL_BYTES) return undefined;
    const request: Request = {
      call,
      subagentId,
      callId: started?.callId ?? null,
      askedAt: Math.min(started?.at ?? event.askedBy, (late && status?.steadySince) || Infinity),
      askedBy: event.askedBy,
      wallAheadMs: wallAheadMs(),
      seen: false,
      hidden: subagent !== null,
      waitingSince: null,
    };
    const card = cardForCall(call, subagent?.type ?? null, file);
    const item = inbox.open({
      source: HOOK_SOURCE,
      key,
      sessionId: this.session.id,
      card: withSetting(card, call, event.cwd, this.#modeBeforePlan),
      path: "direct",
      memo: request,
    });
    const prompt = new Prompt(inbox, item.id, key, request);
    this.#prompts.push(prompt);
    this.#aftermath.watch(item.id, request);
    if (!request.hidden) this.screenItem.explained(this.session);
    return prompt;
  }

  /** Stores a request that a rule has answered. */
  record(key: string, call: ToolCall, { subagent }: HookEvent, card: Card, outcome: Outcome): void {
    const asked = { source: HOOK_SOURCE, key, sessionId: this.session.id, card, path: "direct" } as const;
    const item = this.#parts.inbox.record(asked, outcome);
    this.#aftermath.watch(item.id, this.#started.take(call, subagent?.id ?? null));
  }

  hear(event: HookEvent): void {
    this.#started.note(event);
    for (const prompt of this.#prompts) prompt.hear(event);
    this.#aftermath.hear(event);
    this.#prompts = this.#prompts.filter(({ finished }) => !finished);
  }

  close(): void {
    for (const prompt of this.#prompts.splice(0)) prompt.end("gone");
    this.screenItem.end("gone");
    this.dispose();
  }

  dispose(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }

  followUp(): void {
    this.dispose();
    this.#timers = FOLLOW_UPS_MS.map((delay) => setTimeout(() => this.glance(), delay));
  }

  /** Looks if there is cause to. A session with nothing in doubt costs no process. */
  glance(): void {
    if (this.#lookQueued) return;
    this.#lookQueued = true;
    this.#looks
      .run(() => {
        this.#lookQueued = false;
        return this.#look(this.#needsScreen());
      })
      .catch((err: unknown) => this.#parts.log.error({ err }, "a session's prompts could not be checked"));
  }

  /** Reads the file and the screen afresh, as before sending an answer. */
  look(): Promise<Sight> {
    return this.#looks.run(() => {
      this.#parts.tracking.reconciler.readFiles();
      return this.#look(true);
    });
  }

  #needsScreen(): boolean {
    const { status, process } = this.session;
    const open = this.#prompts.filter((prompt) => prompt.open);
    const now = steadyNow();
    if (!status) return process !== null || open.length > 0;
    if (!open.length) return status.kind === "waiting";
    return open.some(({ hookOpen, request }) => {
      if (!hookOpen || (!request.seen && now - request.askedAt < REASK_MS)) return true;
      return request.hidden
        ? status.kind === "waiting"
        : open.length > 1 || movedOn(request, { status, now });
    });
  }

  async #look(atScreen: boolean): Promise<Sight> {
    const { session } = this;
    const { sessions, reconciler } = this.#parts.tracking;
    const { pane, status } = session;
    const captured = atScreen && pane ? await readPane(pane) : undefined;
    const screen = typeof captured === "string" ? readScreen(captured) : undefined;
    const sight: Sight = { now: steadyNow(), status: session.status, screen };
    // A failed capture, or one from before the file changed, shows nothing. Another look follows.
    if (session.ending || captured === null || status !== session.status)
      return { ...sight, screen: undefined };

    const identity = `${status?.since} ${dialogIn(sight)?.fingerprint}`;
    if (screen && identity !== this.shown.identity) this.shown = { identity, since: sight.now };

    for (const prompt of this.#prompts) if (prompt.awaitsHook && prompt.path !== "direct") prompt.end("gone");
    const open = this.#prompts.filter((prompt) => prompt.open && !prompt.awaitsHook);
    for (const [at, verdict] of judge(
      open.map(({ request }) => request),
      sight,
    ).entries())
      open[at]?.apply(verdict, sight);
    this.#prompts = this.#prompts.filter(({ finished }) => !finished);

    for (const prompt of open) {
      const held = prompt.pending && prompt.request.hidden && sight.now - prompt.request.askedAt > LAG_MS;
      if (!held || !reconciler.someoneAtTerminal(session)) continue;
      prompt.release();
      this.followUp();
    }

    const hasForm = this.#parts.forms.of(session).length > 0;
    if (hasForm || open.some(({ request }) => !request.hidden)) this.screenItem.explained(sight);
    else if (atScreen || status?.kind !== "waiting") {
      const patience = this.#started.any ? 2 * LAG_MS : LAG_MS;
      this.screenItem.review(session, sight, sight.now - (status?.steadySince ?? 0) > patience);
    }
    // With neither file nor hooks, the screen is all there is to go by.
    if (!status && !session.heard && screen?.showing === "prompt") {
      sessions.update(session, { activity: screen.busy ? THINKING : READY });
    }
    return sight;
  }
}
