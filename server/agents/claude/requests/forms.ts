import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, Item } from "../../../../shared/inbox/contract.ts";
import type { FormDetail } from "../../../../shared/inbox/form.ts";
import { CONFIRM_MS, MAX_DETAIL_BYTES, MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { newId } from "../../../platform/ids.ts";
import { poll } from "../../../platform/poll.ts";
import { pressIf } from "../../../tmux/input.ts";
import type { PaneRef } from "../../../tmux/panes.ts";
import type { Deliver, Delivery, Ending, RequestHost, Source } from "../../requests.ts";
import type { AgentSession } from "../../session.ts";
import { formReply, showsForm } from "../calls/forms.ts";
import type { HookEvent } from "../hooks/events.ts";
import { NO_DECISION } from "../hooks/reply.ts";
import { ESCAPE } from "../screen/escape.ts";
import { DEAF_MS } from "../screen/screen.ts";
import type { RequestParts } from "./parts.ts";
import { LAG_MS } from "./request.ts";
import { readPane } from "./screen-reads.ts";

const FORM_SOURCE = "form";
const LOOK_AGAIN_MS = 50;

interface Form {
  itemId: string;
  session: AgentSession;
  detail: FormDetail;
  askedAt: number;
  /** Ends the hook that keeps the form off the screen. */
  release?: (reply: string) => void;
  /** An answer that waits for the hook after the form, to take the place of our own Esc. */
  sending?: { answer: Answer; taken: boolean };
}

/**
 * The forms of MCP servers. While the hook before a form runs, the terminal shows none. So in tmux
 * that hook ends at once; an answer then closes the form with Esc, and the hook after it swaps the
 * answer in. Outside tmux the first hook is held, for as long as nobody is at the terminal.
 */
export class Forms implements Source {
  readonly #host: RequestHost;
  readonly #sessions: RequestParts["sessions"];
  #forms: Form[] = [];

  constructor({ host, sessions }: RequestParts) {
    this.#host = host;
    this.#sessions = sessions;
    for (const { item } of host.addSource(FORM_SOURCE, this)) this.#restore(item);
    sessions.on("looked", (session) => this.#review(session));
    sessions.on("changed", (session) => {
      if (session.ending) for (const form of this.of(session)) this.#end(form, "gone");
    });
  }

  hear(session: AgentSession, { happening: { type } }: HookEvent): void {
    const turnIsOver = type === "interrupted" || (type === "stopped" && !session.status);
    if (turnIsOver) for (const form of this.of(session)) this.#end(form, "answered-elsewhere");
  }

  of(session: AgentSession): Form[] {
    return this.#forms.filter((form) => form.session === session);
  }

  /** What the hook is to print. */
  replyTo(session: AgentSession, event: HookEvent, dropped: AbortSignal): Promise<string> | string {
    const { happening } = event;
    if (happening.type === "form-asked") return this.#open(session, happening.form, dropped);
    if (happening.type !== "form-closed") return NO_DECISION;
    const shown = this.of(session).filter((one) => one.detail.server === happening.server && !one.release);
    const form = shown.find(({ sending }) => sending) ?? shown[0];
    if (!form) return NO_DECISION;
    this.#end(form, "answered-elsewhere");
    if (!form.sending) return NO_DECISION;
    form.sending.taken = happening.cancelled;
    this.#host.settle(form.itemId, happening.cancelled ? "taken" : "overtaken");
    return happening.cancelled ? formReply("after", form.sending.answer) : NO_DECISION;
  }

  async prepare({ id }: Item, answer: Answer): Promise<Deliver | undefined> {
    const form = this.#forms.find(({ itemId }) => itemId === id);
    if (form?.release) {
      return async () => {
        if (!form.release) return "unconfirmed";
        this.#end(form, "gone", formReply("before", answer));
        return "taken";
      };
    }
    const pane = form?.session.pane;
    if (!form || !pane) return undefined;
    await sleep(Math.max(0, form.askedAt + LAG_MS + DEAF_MS - steadyNow()));
    const isUp = this.#isShown(form, (await readPane(pane)) ?? "");
    return isUp ? () => this.#sendPastEscape(form, pane, answer) : undefined;
  }

  /** Of forms that look the same, the terminal shows the oldest. */
  #isShown(form: Form, screen: string): boolean {
    return this.of(form.session).find(({ detail }) => showsForm(screen, detail)) === form;
  }

  async #sendPastEscape(form: Form, pane: PaneRef, answer: Answer): Promise<Delivery> {
    const sending = { answer, taken: false };
    form.sending = sending;
    const isClosed = async (): Promise<boolean> => !this.#forms.includes(form);
    // An open list of choices takes the first Esc for itself.
    for (let presses = 0; presses < 2; presses++) {
      await pressIf(pane, ESCAPE, (screen) => this.#isShown(form, screen));
      if (await poll(isClosed, CONFIRM_MS, LOOK_AGAIN_MS)) return sending.taken ? "taken" : "overtaken";
    }
    this.#end(form, "gone");
    return "unconfirmed";
  }

  #open(session: AgentSession, detail: FormDetail, dropped: AbortSignal): Promise<string> | string {
    const isTooLarge = Buffer.byteLength(JSON.stringify(detail)) > MAX_DETAIL_BYTES;
    if (isTooLarge || this.of(session).length >= MAX_PENDING_PER_SESSION) return NO_DECISION;
    const held = !session.pane && !this.#sessions.someoneAtTerminal(session);
    const title = oneLine(`${detail.server}: ${detail.message}`, MAX_TITLE_CHARACTERS);
    const item = this.#host.raise({
      source: FORM_SOURCE,
      key: newId(),
      sessionId: session.id,
      card: { kind: "form", title, detail },
      path: session.pane || held ? "direct" : "none",
    });
    const form: Form = { itemId: item.id, session, detail, askedAt: steadyNow() };
    this.#forms.push(form);
    if (!held) return NO_DECISION;
    return new Promise((resolve) => {
      form.release = resolve;
      const onDrop = (): void => form.release && this.#end(form, "gone");
      if (dropped.aborted) onDrop();
      else dropped.addEventListener("abort", onDrop);
    });
  }

  /** Only a form that has been on the screen since before its item was made is still the same one. */
  #restore(item: Item): void {
    const session = this.#sessions.find(item.sessionId);
    const { status } = session ?? {};
    const stillUp = status?.kind === "waiting" && status.since < item.createdAt + 2 * LAG_MS;
    if (item.kind === "form" && session?.pane && stillUp)
      this.#forms.push({ itemId: item.id, session, detail: item.detail, askedAt: 0 });
    else this.#host.close(item.id, "gone");
  }

  #review(session: AgentSession): void {
    for (const form of this.of(session)) {
      if (form.release) {
        if (!this.#sessions.someoneAtTerminal(session)) continue;
        form.release(NO_DECISION);
        Object.assign(form, { release: undefined, askedAt: steadyNow() });
        this.#host.revise(form.itemId, { path: "none" });
      } else if (session.status && session.status.kind !== "waiting" && !form.sending) {
        if (steadyNow() - form.askedAt > CONFIRM_MS) this.#end(form, "answered-elsewhere");
      }
    }
  }

  #end(form: Form, ending: Ending, reply = NO_DECISION): void {
    this.#forms = this.#forms.filter((other) => other !== form);
    form.release?.(reply);
    form.release = undefined;
    this.#host.close(form.itemId, ending);
  }
}
