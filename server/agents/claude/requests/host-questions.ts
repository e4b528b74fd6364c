import type { Answer, Item } from "../../../../shared/inbox/contract.ts";
import { CONFIRM_MS } from "../../../../shared/inbox/limits.ts";
import { chosenOption } from "../../../../shared/inbox/role-needed.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { newId } from "../../../platform/ids.ts";
import { poll } from "../../../platform/poll.ts";
import { pressIf } from "../../../tmux/input.ts";
import type { PaneRef } from "../../../tmux/panes.ts";
import type { Deliver, Delivery, Ending, RequestHost, Source } from "../../requests.ts";
import type { AgentSession } from "../../session.ts";
import { type HostQuestion, readHostQuestion } from "../screen/host-question.ts";
import type { RequestParts } from "./parts.ts";
import { LAG_MS } from "./request.ts";
import { readPane } from "./screen-reads.ts";

const HOST_SOURCE = "host";
const LOOK_AGAIN_MS = 50;

interface Watch {
  /** The start of the idle period whose screen has been read already, and showed no question. */
  cleared?: number;
  open?: { itemId: string; question: string };
  /** The screen is being read, or answered. */
  busy?: boolean;
}

/** The sandbox's questions about hosts. They show beside the input box of a session that calls itself idle. */
export class HostQuestions implements Source {
  readonly #host: RequestHost;
  readonly #sessions: RequestParts["sessions"];
  readonly #watches = new WeakMap<AgentSession, Watch>();

  constructor({ host, sessions, log }: RequestParts) {
    this.#host = host;
    this.#sessions = sessions;
    for (const { item } of host.addSource(HOST_SOURCE, this)) {
      const session = sessions.find(item.sessionId);
      if (item.kind === "dialog" && session && !session.ending)
        this.#watchOf(session).open = { itemId: item.id, question: item.detail.text };
      else host.close(item.id, "gone");
    }
    sessions.on("looked", (session) => {
      this.#review(session).catch((err: unknown) => log.error({ err }, "a host question could not be read"));
    });
    sessions.on("changed", (session) => session.ending && this.#end(session, "gone"));
  }

  async prepare(item: Item, answer: Answer): Promise<Deliver | undefined> {
    const session = this.#sessions.find(item.sessionId);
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

  #watchOf(session: AgentSession): Watch {
    const watch = this.#watches.get(session) ?? {};
    this.#watches.set(session, watch);
    return watch;
  }

  /** It reads the screen once after each turn, and then only while a question is up. */
  async #review(session: AgentSession): Promise<void> {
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
    if (watch.open !== before && before && this.#host.get(before.itemId).outcome) return;
    watch.busy = false;
    if (screen === null || status !== session.status) return;
    const asked = readHostQuestion(screen);
    if (asked?.question !== watch.open?.question) this.#end(session, "answered-elsewhere");
    if (!asked) watch.cleared = status.since;
    else watch.open ??= { itemId: this.#open(session, asked).id, question: asked.question };
  }

  #open(session: AgentSession, { question, options }: HostQuestion): Item {
    const detail = { text: question, options: options.map(({ label, meaning }) => ({ label, meaning })) };
    return this.#host.raise({
      source: HOST_SOURCE,
      key: newId(),
      sessionId: session.id,
      card: { kind: "dialog", title: oneLine(question, MAX_TITLE_CHARACTERS), detail },
      path: options.length ? "screen" : "none",
    });
  }

  #end(session: AgentSession, ending: Ending): void {
    const watch = this.#watchOf(session);
    const { open } = watch;
    watch.open = undefined;
    if (open) this.#host.close(open.itemId, ending);
  }
}
