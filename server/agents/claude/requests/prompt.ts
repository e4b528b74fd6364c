import { isDeepStrictEqual } from "node:util";
import type { Answer, AnswerPath } from "../../../../shared/inbox/contract.ts";
import { CONFIRM_MS } from "../../../../shared/inbox/limits.ts";
import type { Delivery, Inbox } from "../../../inbox/inbox.ts";
import { steadyNow, wallAheadMs } from "../../../platform/clock.ts";
import { reasonIn } from "../calls/ask-reason.ts";
import { alwaysOnScreen } from "../calls/cards.ts";
import { describeLastingRules } from "../calls/lasting-rules.ts";
import { callSignature } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";
import { hookReply, NO_DECISION } from "../hooks/reply.ts";
import type { Dialog } from "../screen/screen.ts";
import { dialogIn, LAG_MS, type Request, type Sight, type Verdict } from "./judge.ts";

/** After a restart of the server, the hook script asks again every half second. */
export const REASK_MS = 2500;

interface Sent {
  denied: boolean;
  at: number;
  confirm(delivery: Delivery): void;
}

/** One permission request: its item, its open hook, and the answer on its way. */
export class Prompt {
  readonly itemId: string;
  readonly key: string;
  readonly request: Request;
  readonly #inbox: Inbox;
  #hook: ((reply: string) => void) | undefined;
  #hookDueBy = steadyNow() + REASK_MS;
  #sent: Sent | undefined;
  /** Its dialog, while that is on the screen. */
  dialog: Dialog | undefined;
  /** It had no dialog when the server stopped, so only its hook can show that it still waits. */
  awaitsHook = false;
  /** Nothing more is to be learnt of it. */
  finished = false;

  constructor(inbox: Inbox, itemId: string, key: string, request: Request) {
    this.#inbox = inbox;
    this.itemId = itemId;
    this.key = key;
    this.request = request;
  }

  get hookOpen(): boolean {
    return this.#hook !== undefined;
  }

  get pending(): boolean {
    return this.#inbox.isPending(this.itemId);
  }

  /** Its dialog may still be up: it is unanswered, or its answer is not confirmed yet. */
  get open(): boolean {
    return this.pending || (this.#sent !== undefined && this.#sent.at + CONFIRM_MS > steadyNow());
  }

  get path(): AnswerPath {
    if (this.#hook || steadyNow() < this.#hookDueBy) return "direct";
    return this.dialog?.options.some(({ meaning }) => meaning === "allow") ? "screen" : "none";
  }

  /** Holds the hook open. Resolves with what the script is to print. */
  hold(dropped: AbortSignal): Promise<string> {
    this.#reply(NO_DECISION);
    this.awaitsHook = false;
    return new Promise((resolve) => {
      this.#hook = resolve;
      const onDrop = (): void => {
        if (this.#hook !== resolve) return;
        this.#reply(NO_DECISION);
        // A No in the terminal kills the hook, and the event that says so is just behind.
        this.#hookDueBy = steadyNow() + LAG_MS;
      };
      if (dropped.aborted) onDrop();
      else dropped.addEventListener("abort", onDrop);
    });
  }

  /** Lets a background subagent's dialog come up in the terminal. */
  release(): void {
    this.#reply(NO_DECISION);
    this.#hookDueBy = 0;
    Object.assign(this.request, { hidden: false, askedAt: steadyNow(), wallAheadMs: wallAheadMs() });
    this.#inbox.revise(this.itemId, { memo: this.request });
  }

  send(answer: Answer): Promise<Delivery> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, CONFIRM_MS, "unconfirmed");
      const confirm = (delivery: Delivery): void => {
        clearTimeout(timer);
        resolve(delivery);
        this.#inbox.settle(this.itemId, delivery);
        if (this.#sent) this.#sent.at = 0;
      };
      this.#sent = { denied: answer.decision === "deny", at: steadyNow(), confirm };
      this.request.replied = true;
      // Nothing else can answer a request that has no dialog.
      const certain = this.request.hidden;
      const item = this.#inbox.get(this.itemId);
      const mode = answer.mode ?? (item.kind === "plan" ? item.detail.mode : undefined);
      this.#reply(hookReply(this.request.call, { ...answer, mode }));
      if (certain) confirm("taken");
    });
  }

  end(status: "answered-elsewhere" | "gone"): void {
    this.#inbox.close(this.itemId, status);
    this.#reply(NO_DECISION);
    this.finished = true;
  }

  /** Hook events are exact: they also correct an answer that lost a race with the terminal. */
  hear({ happening, subagent }: HookEvent): void {
    const { callId, call, subagentId } = this.request;
    if ((subagent?.id ?? null) !== subagentId) return;
    const conclude = (ran: boolean): void => {
      this.#sent?.confirm(this.#sent.denied === ran ? "overtaken" : "taken");
      this.end("answered-elsewhere");
    };
    switch (happening.type) {
      case "tool-ran":
        if (
          callId && happening.callId
            ? callId === happening.callId
            : callSignature(call) === callSignature(happening.call)
        ) {
          conclude(true);
        }
        break;
      case "batch-ended":
        // One whose start went unheard is over too, and must not claim a later call that looks the same.
        if (!callId || happening.callIds.includes(callId)) conclude(false);
        break;
      case "interrupted":
        if (this.open) this.#sent?.confirm("overtaken");
        this.end("answered-elsewhere");
        break;
      case "stopped":
      case "failed":
        if (this.open) this.#sent?.confirm("taken");
        this.end("answered-elsewhere");
        break;
      case "started":
      case "subagent-stopped":
        this.end("gone");
        break;
    }
  }

  apply({ over, dialog, learnt }: Verdict, sight: Sight): void {
    this.dialog = dialog;
    const changed = !isDeepStrictEqual({ ...this.request, ...learnt }, this.request);
    Object.assign(this.request, learnt);
    if (this.#sent) {
      // A No in the terminal also ends the wait, leaving it idle; a Yes there beats a denial
      // without a sign. The events that tell those apart get a moment to arrive.
      const doubt = this.#sent.denied || sight.status?.kind === "idle";
      if (over && (!doubt || sight.now - this.#sent.at > LAG_MS)) this.#sent.confirm("taken");
    } else if (over) this.end("answered-elsewhere");
    else if (this.path === "none" && !sight.status && !dialogIn(sight)) this.end("gone");
    else {
      if (this.request.hidden && this.path !== "direct") this.release();
      else if (changed) this.#inbox.revise(this.itemId, { memo: this.request });
      this.#publishPath();
      if (dialog) this.#publishReason(dialog);
    }
  }

  #publishReason(dialog: Dialog): void {
    const item = this.#inbox.get(this.itemId);
    if (item.kind !== "permission" || item.detail.reason) return;
    const reason = reasonIn(dialog);
    if (reason || (item.detail.reasonUnread && dialog.whole))
      this.#inbox.revise(item.id, { detail: { ...item.detail, reason, reasonUnread: false } });
  }

  #publishPath(): void {
    const item = this.#inbox.get(this.itemId);
    const { path, dialog } = this;
    if (item.path === path) return;

    const always =
      path === "screen" && dialog ? alwaysOnScreen(dialog) : describeLastingRules(this.request.call);
    this.#inbox.revise(
      item.id,
      item.kind === "permission" ? { path, detail: { ...item.detail, always } } : { path },
    );
  }

  #reply(text: string): void {
    this.#hook?.(text);
    this.#hook = undefined;
  }
}
