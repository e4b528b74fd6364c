import { GATHER_REPLIES_MS, QUIET_AFTER_REPLY_MS } from "../../../shared/inbox/push/limits.ts";
import { steadyNow } from "../../platform/clock.ts";
import type { Notice } from "./notice.ts";
import type { Notifier } from "./notifier.ts";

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
  readonly #notifier: Pick<Notifier, "later" | "notifyAsOne">;
  #gathered: Notice[] = [];
  #last = { at: 0, notices: [] as Notice[] };

  constructor(notifier: Pick<Notifier, "later" | "notifyAsOne">) {
    this.#notifier = notifier;
  }

  add(notice: Notice): void {
    if (this.#gathered.push(notice) > 1) return;
    // While the last push's replies are unanswered, the next push waits longer.
    const quietMs = this.#last.notices.some(waits) ? this.#last.at + QUIET_AFTER_REPLY_MS - steadyNow() : 0;
    this.#notifier.later(Math.max(GATHER_REPLIES_MS, quietMs), () => {
      this.#last = { at: steadyNow(), notices: this.#gathered.splice(0).filter(waits) };
      this.#notifier.notifyAsOne(this.#last.notices, together);
    });
  }
}
