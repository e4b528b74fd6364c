import { GATHER_REPLIES_MS, QUIET_AFTER_REPLY_MS } from "../../../shared/inbox/push/limits.ts";
import { steadyNow } from "../../platform/clock.ts";
import type { Notice } from "./notice.ts";

interface Sender {
  later(delayMs: number, work: () => unknown): void;
  notifyAsOne(notices: Notice[], merge: (several: Notice[]) => Notice): unknown;
}

const waits = (notice: Notice): boolean => notice.stillTrue?.() !== false;

function together(parts: Notice[]): Notice {
  const title = `${parts.length} sessions have replied`;
  return {
    topic: "finished",
    title,
    body: parts.map((part) => `${part.title}: ${part.body}`).join("\n"),
    discreet: `${title}.`,
    path: "/inbox",
    parts,
    stillTrue: () => parts.some(waits),
  };
}

/** Makes one push of replies that come together. */
export class ReplyPool {
  readonly #notifier: Sender;
  #gathered: Notice[] = [];
  #sent: Promise<unknown> = Promise.resolve();
  #last = { at: 0, notices: [] as Notice[] };

  constructor(notifier: Sender) {
    this.#notifier = notifier;
  }

  /** Resolves when the push that has it is over. */
  add(notice: Notice): Promise<unknown> {
    if (this.#gathered.push(notice) > 1) return this.#sent;
    // While the last push's replies are unanswered, the next push waits longer.
    const quietMs = this.#last.notices.some(waits) ? this.#last.at + QUIET_AFTER_REPLY_MS - steadyNow() : 0;
    this.#sent = new Promise((resolve) =>
      this.#notifier.later(Math.max(GATHER_REPLIES_MS, quietMs), () => {
        this.#last = { at: steadyNow(), notices: this.#gathered.splice(0).filter(waits) };
        resolve(this.#notifier.notifyAsOne(this.#last.notices, together));
      }),
    );
    return this.#sent;
  }
}
