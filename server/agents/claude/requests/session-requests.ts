import type { Answer, Item } from "../../../../shared/inbox/contract.ts";
import { CONFIRM_MS } from "../../../../shared/inbox/limits.ts";
import { steadyNow, wallAheadMs } from "../../../platform/clock.ts";
import { Queue } from "../../../platform/queue.ts";
import { trace } from "../../../platform/trace.ts";
import type { Capture } from "../../../tmux/capture.ts";
import type { PaneRef } from "../../../tmux/panes.ts";
import type { Delivery, Ruling } from "../../requests.ts";
import type { AgentSession } from "../../session.ts";
import { READY, THINKING } from "../../session.ts";
import type { TargetFile } from "../../target-file.ts";
import { cardForCall, withSetting } from "../calls/cards.ts";
import { readTarget } from "../calls/file-change.ts";
import { withoutContent } from "../calls/rule-subject.ts";
import type { ToolCall } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";
import { hookReply, NO_DECISION } from "../hooks/reply.ts";
import { PLAN_MODE } from "../screen/modes.ts";
import { readScreen } from "../screen/screen.ts";
import { admit, fitsOnCard } from "./admission.ts";
import { dialogIn, needsScreen, type Observation } from "./evidence.ts";
import type { Forms } from "./forms.ts";
import { type RequestEvent, type Step, step } from "./life.ts";
import type { RequestParts } from "./parts.ts";
import { refreshCard } from "./refresh-card.ts";
import { factsOf, isOpen, LAG_MS, type Request } from "./request.ts";
import { captureTogether } from "./screen-reads.ts";
import { type Started, StartedCalls } from "./started-calls.ts";
import { UnhookedDialog } from "./unhooked-dialog.ts";

export const HOOK_SOURCE = "hook";

/** When to observe again after something happened, ahead of the next regular check. */
const OBSERVE_AGAIN_MS = [150, LAG_MS + 50];

/** While a capture is overdue, the file is consulted this often. */
const SLOW_CAPTURE_MS = 500;

/** A hook's call, as it arrived. */
export interface Arrival {
  /** The key of its item. */
  key: string;
  call: ToolCall;
  event: HookEvent;
  started: Started | undefined;
}

/** What the hook is to print. A plan is approved into the mode on its card, unless the answer names one. */
export function replyFor(item: Item, call: ToolCall, answer: Answer): string {
  const mode = answer.mode ?? (item.kind === "plan" ? item.detail.mode : undefined);
  return hookReply(call, { ...answer, mode });
}

/** Runs life.ts for one session. The clock, the open hooks and the reads of the screen are here. */
export class SessionRequests {
  readonly session: AgentSession;
  readonly unhooked: UnhookedDialog;
  /** The dialog last on the screen, and when it was first seen. */
  shown = { identity: "", since: 0 };
  readonly #parts: RequestParts;
  readonly #forms: Forms;
  #requests: Request[] = [];
  /** By request: how to end its open hook, and how to tell the device that answered what came of it. */
  readonly #hooks = new Map<string, (reply: string) => void>();
  readonly #confirmations = new Map<string, (delivery: Delivery) => void>();
  readonly #started = new StartedCalls();
  readonly #observations = new Queue();
  #observationQueued = false;
  #lastClosedAt = 0;
  #missedAt = 0;
  #timers: NodeJS.Timeout[] = [];
  #modeBeforePlan: string | null = null;

  constructor(session: AgentSession, parts: RequestParts, forms: Forms) {
    this.session = session;
    this.#parts = parts;
    this.#forms = forms;
    this.unhooked = new UnhookedDialog(parts.host);
    this.noteMode();
  }

  /** Ties a call to its start. Call it before any wait, in which a later call may start. */
  arrive(key: string, call: ToolCall, event: HookEvent): Arrival {
    return {
      key,
      call,
      event,
      started: this.#started.take(call, event.subagent?.id ?? null, this.#missedAt),
    };
  }

  /** Undefined for a request that gets no card. `file` is from `readTarget`. */
  raise(
    { key, call, event, started }: Arrival,
    file: TargetFile | undefined,
    isHookGone: boolean,
  ): Item | undefined {
    const { id: sessionId, status, pane } = this.session;
    const missedAt = this.#missedAt;
    const isOnlyCall = this.#started.isOnlyCall(started, missedAt);
    const asking = { ...event, call, started, missedAt, isOnlyCall, isHookGone, status, inTmux: !!pane };
    const facts = admit(this.#requests, asking, steadyNow());
    if (!facts || this.unhooked.isBeingAnswered(status)) return undefined;
    const memo = { ...facts, wallAheadMs: wallAheadMs() };
    const bare = cardForCall(call, event.subagent?.type ?? null, file);
    const card = withSetting(bare, call, event.cwd, this.#modeBeforePlan);
    const item = this.#parts.host.raise({ source: HOOK_SOURCE, key, sessionId, card, path: "direct", memo });
    this.dispatch({ type: "raised", id: item.id, facts: memo });
    return item;
  }

  /** Stores a request that a rule has answered. */
  async record({ key, call, event, started }: Arrival, ruling: Ruling): Promise<void> {
    const { subagent, askedBy } = event;
    // A refused edit's diff would copy a guarded file into the history.
    const shown = ruling.effect === "allow" ? call : withoutContent(call);
    if (!fitsOnCard(shown)) return;
    const card = cardForCall(shown, subagent?.type ?? null, await readTarget(shown, this.session.cwd));
    const request = { source: HOOK_SOURCE, key, sessionId: this.session.id, card, path: "direct" } as const;
    const { id } = this.#parts.host.recordRuling(request, ruling);
    const subagentId = subagent?.id ?? null;
    const callId = started?.callId ?? null;
    const unseen = { askedAt: askedBy, askedBy, seen: false, hidden: false, waitingSince: null };
    this.dispatch({ type: "answered-by-rule", id, facts: { call: shown, callId, subagentId, ...unseen } });
  }

  /** Holds a request's hook open. Resolves with what the script is to print. */
  async holdHook(id: string, dropped: AbortSignal): Promise<string> {
    if (!this.find(id)) return NO_DECISION;
    this.#hooks.get(id)?.(NO_DECISION);
    return new Promise((resolve) => {
      this.#hooks.set(id, resolve);
      this.dispatch({ type: "hook-opened", id });
      const onDrop = (): void => {
        if (this.#hooks.get(id) === resolve) this.dispatch({ type: "hook-dropped", id });
      };
      if (dropped.aborted) onDrop();
      else dropped.addEventListener("abort", onDrop);
    });
  }

  answerByHook(id: string, answer: Answer): Promise<Delivery> {
    this.observeSoon();
    return new Promise((resolve) => {
      const confirm = (delivery: Delivery): void => {
        clearTimeout(timer);
        this.#confirmations.delete(id);
        resolve(delivery);
      };
      const timer = setTimeout(confirm, CONFIRM_MS, "unconfirmed");
      this.#confirmations.set(id, confirm);
      this.dispatch({ type: "answered-by-hook", id, answer });
    });
  }

  /** `missedAt`: when events were last found to have gone missing. */
  hear(event: HookEvent, missedAt: number): void {
    this.#missedAt = missedAt;
    this.#started.note(event, steadyNow());
    const { happening, subagent } = event;
    this.dispatch({ type: "heard", happening, subagentId: subagent?.id ?? null, missedAt });
  }

  /** Returns the effects, which it has carried out. */
  dispatch(event: RequestEvent): Step["effects"] {
    const now = steadyNow();
    const wasOpen = this.#requests.filter((request) => isOpen(request, now));
    const { requests, effects } = step(this.#requests, event, now);
    this.#requests = requests;
    trace(this.session.id, "step", { ...event, effects });
    if (wasOpen.some(({ id }) => !requests.some((request) => request.id === id && isOpen(request, now)))) {
      this.#lastClosedAt = now;
      this.observeSoon();
    }
    for (const effect of effects) {
      // A write that fails, as on a full disk, must not leave a hook hanging.
      try {
        this.#carryOut(effect);
      } catch (err) {
        this.#parts.log.error({ err, effect: effect.type }, "a request could not be brought up to date");
      }
    }
    return effects;
  }

  #carryOut(effect: Step["effects"][number]): void {
    const { host } = this.#parts;
    const { id, call } = effect.request;
    switch (effect.type) {
      case "end-hook":
        this.#hooks.get(id)?.(effect.answer ? replyFor(host.get(id), call, effect.answer) : NO_DECISION);
        this.#hooks.delete(id);
        break;
      case "close-card":
        host.close(id, effect.ending);
        break;
      case "refresh-card":
        refreshCard(host, effect.request, effect.path);
        break;
      case "confirm":
        this.#confirmations.get(id)?.(effect.delivery);
        host.settle(id, effect.delivery);
        break;
      case "report-run":
        host.reportRun(id, effect.ran);
        break;
      case "save-facts":
        host.revise(id, { memo: factsOf(effect.request) });
        break;
      case "explain-wait":
        this.unhooked.explained(this.session.status);
        break;
      case "observe-soon":
        this.observeSoon();
        break;
    }
  }

  /** Reads the file and the screen afresh, as before sending an answer. */
  observe(): Promise<Observation> {
    return this.#observations.run(() => {
      this.#parts.sessions.refresh();
      return this.#observe(true);
    });
  }

  /** Reads the screen only if there is cause to. A session with nothing in doubt costs no process. */
  check(): void {
    if (this.#observationQueued) return;
    this.#observationQueued = true;
    this.#observations
      .run(() => {
        this.#observationQueued = false;
        const { status, process } = this.session;
        const now = steadyNow();
        const open = this.#requests.filter((request) => isOpen(request, now));
        return this.#observe(status ? needsScreen(open, status, now) : process !== null || open.length > 0);
      })
      .catch((err: unknown) => this.#parts.log.error({ err }, "a session's requests could not be checked"));
  }

  observeSoon(): void {
    this.dispose();
    this.#timers = OBSERVE_AGAIN_MS.map((delay) => setTimeout(() => this.check(), delay));
  }

  async #observe(withScreen: boolean): Promise<Observation> {
    const { session } = this;
    const { pane, status } = session;
    const capture = withScreen && pane ? await this.#capture(pane) : undefined;
    if (session.ending || capture === null) return this.#goByFile();
    // A capture from before the file changed shows nothing.
    if (status !== session.status) return this.#observe(withScreen);
    return this.#weigh(
      { status, screen: capture && readScreen(capture.text), mark: capture?.mark },
      withScreen,
    );
  }

  /** A stalled tmux takes seconds to fail, and must not keep a card up meanwhile. */
  #capture(pane: PaneRef): Promise<Capture | null> {
    const timer = setInterval(() => this.#goByFile(), SLOW_CAPTURE_MS);
    return captureTogether(pane).finally(() => clearInterval(timer));
  }

  /** With no screen to read, the file can still show that the session waits for nothing. */
  #goByFile(): Observation {
    const { status, ending } = this.session;
    const observation = { status, screen: undefined };
    const isSettled = status && status.kind !== "waiting" && steadyNow() - status.steadySince > LAG_MS;
    return isSettled && !ending ? this.#weigh(observation, false) : observation;
  }

  #weigh(observation: Observation, withScreen: boolean): Observation {
    const { session } = this;
    const { sessions } = this.#parts;
    const { status, screen } = observation;
    const now = steadyNow();
    const identity = `${status?.since} ${dialogIn(observation)?.fingerprint}`;
    if (screen && identity !== this.shown.identity) this.shown = { identity, since: now };

    const someoneAtDesk = this.#requests.some(({ hidden }) => hidden) && sessions.someoneAtTerminal(session);
    const effects = this.dispatch({
      type: "observed",
      ...observation,
      someoneAtDesk,
      wallAheadMs: wallAheadMs(),
      isBatchEndDue: this.#started.isBatchEndDue,
    });

    const isExplained = effects.some(({ type }) => type === "explain-wait");
    if (this.#forms.of(session).length) this.unhooked.explained(status);
    else if (!isExplained && (withScreen || status?.kind !== "waiting")) {
      const hookDueMs = this.#started.any ? 2 * LAG_MS : LAG_MS;
      const isHookOverdue = now - (status?.steadySince ?? 0) > hookDueMs;
      // A hook event can close a request while the file and the screen still show its dialog.
      const hasCaughtUp = now - this.#lastClosedAt > LAG_MS;
      this.unhooked.review(session, observation, isHookOverdue && hasCaughtUp);
    }
    // With neither file nor hooks, the screen is all there is to go by.
    if (!status && !session.heard && screen?.showing === "prompt")
      sessions.update(session, { activity: screen.busy ? THINKING : READY });
    return observation;
  }

  find(id: string): Request | undefined {
    return this.#requests.find((request) => request.id === id);
  }

  noteMode(): void {
    if (this.session.mode !== PLAN_MODE) this.#modeBeforePlan = this.session.mode;
  }

  end(): void {
    this.dispatch({ type: "session-ended" });
    this.unhooked.end("gone");
    this.dispose();
  }

  dispose(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }
}
