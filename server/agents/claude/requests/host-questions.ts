import type { Answer, Item } from "../../../../shared/inbox/contract.ts";
import { CONFIRM_MS } from "../../../../shared/inbox/limits.ts";
import { chosenOption } from "../../../../shared/inbox/role-needed.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import type { Delivery, Inbox, Source } from "../../../inbox/inbox.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { newId } from "../../../platform/ids.ts";
import type { Log } from "../../../platform/log.ts";
import { poll } from "../../../platform/poll.ts";
import type { Tracking } from "../../../sessions/index.ts";
import type { Tracked } from "../../../sessions/sessions.ts";
import { pressIf } from "../../../tmux/input.ts";
import type { PaneRef } from "../../../tmux/panes.ts";
import { type HostQuestion, readHostQuestion } from "../screen/host-question.ts";
import { LAG_MS } from "./judge.ts";
import { readPane } from "./screen-reads.ts";

const HOST_SOURCE = "host";
const LOOK_AGAIN_MS = 50;

interface Watch {
  /** The spell of rest whose screen has been read, and had no question. */
  cleared?: number;
  open?: { itemId: string; question: string };
  /** The screen is being read, or answered. */
  busy?: boolean;
}

/** The sandbox's questions about hosts. They show beside the prompt of a session that calls itself idle. */
export class HostQuestions implements Source {
  readonly #inbox: Inbox;
  readonly #tracking: Tracking;
  readonly #watches = new WeakMap<Tracked, Watch>();

  constructor(inbox: Inbox, tracking: Tracking, log: Log) {
    this.#inbox = inbox;
    this.#tracking = tracking;
    for (const { item } of inbox.addSource(HOST_SOURCE, this)) {
      const session = tracking.sessions.find(item.sessionId);
      if (item.kind === "dialog" && session && !session.ending)
        this.#watchOf(session).open = { itemId: item.id, question: item.detail.text };
      else inbox.close(item.id, "gone");
    }
    tracking.reconciler.on("looked", (session) => {
      this.#review(session).catch((err: unknown) => log.error({ err }, "a host question could not be read"));
    });
    tracking.sessions.on("changed", (session) => session.ending && this.#end(session, "gone"));
  }

  async prepare(item: Item, answer: Answer): Promise<(() => Promise<Delivery>) | undefined> {
    const session = this.#tracking.sessions.find(item.sessionId);
    const screen = session?.pane && (await readPane(session.pane));
    if (!session?.pane || !screen || item.kind !== "dialog") return undefined;
    const { pane } = session;
    const asked = readHostQuestion(screen);
    if (asked?.question !== item.detail.text) return void (await this.#review(session));
    const option = chosenOption(asked.options, answer);
    if (!option) return undefined;
    return () => {
      const watch = this.#watchOf(session);
      Object.assign(watch, { busy: true, open: undefined });
      return this.#press(pane, asked, option.keys).finally(() => {
        watch.busy = false;
      });
    };
  }

  async #press(pane: PaneRef, { question }: HostQuestion, keys: string): Promise<Delivery> {
    const isUp = (screen: string): boolean => readHostQuestion(screen)?.question === question;
    if (!(await pressIf(pane, keys, isUp))) return "unconfirmed";
    const hasGone = async (): Promise<boolean> => {
      const screen = await readPane(pane);
      return screen !== null && !isUp(screen);
    };
    return (await poll(hasGone, CONFIRM_MS, LOOK_AGAIN_MS)) ? "taken" : "unconfirmed";
  }

  #watchOf(session: Tracked): Watch {
    const watch = this.#watches.get(session) ?? {};
    this.#watches.set(session, watch);
    return watch;
  }

  /** It reads the screen once after each turn, and then only while a question is up. */
  async #review(session: Tracked): Promise<void> {
    const { pane, status } = session;
    const watch = this.#watchOf(session);
    if (status?.kind === "busy") this.#end(session, "answered-elsewhere");
    const atRest = status?.kind === "idle" || status?.kind === "background";
    if (!pane || !atRest || watch.busy || watch.cleared === status.since) return;
    if (steadyNow() - status.steadySince < LAG_MS) return;
    const before = watch.open;
    watch.busy = true;
    const screen = await readPane(pane);
    // An answer that came meanwhile has taken over.
    if (watch.open !== before && before && this.#inbox.get(before.itemId).outcome) return;
    watch.busy = false;
    if (screen === null || status !== session.status) return;
    const asked = readHostQuestion(screen);
    if (asked?.question !== watch.open?.question) this.#end(session, "answered-elsewhere");
    if (!asked) watch.cleared = status.since;
    else watch.open ??= { itemId: this.#open(session, asked).id, question: asked.question };
  }

  #open(session: Tracked, { question, options }: HostQuestion): Item {
    const detail = { text: question, options: options.map(({ label, meaning }) => ({ label, meaning })) };
    return this.#inbox.open({
      source: HOST_SOURCE,
      key: newId(),
      sessionId: session.id,
      card: { kind: "dialog", title: oneLine(question, MAX_TITLE_CHARACTERS), detail },
      path: options.length ? "screen" : "none",
    });
  }

  #end(session: Tracked, status: "answered-elsewhere" | "gone"): void {
    const watch = this.#watchOf(session);
    const { open } = watch;
    watch.open = undefined;
    if (open) this.#inbox.close(open.itemId, status);
  }
}
