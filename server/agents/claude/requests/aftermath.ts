import { MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import type { Inbox } from "../../../inbox/inbox.ts";
import type { HookEvent } from "../hooks/events.ts";

interface Watched {
  itemId: string;
  callId: string;
  subagentId: string | null;
}

/**
 * Finds out whether each call that was asked about went on to run. That is heard long after its
 * item has ended, and is the only sign of which way the terminal answered, or that a rule was obeyed.
 */
export class Aftermath {
  readonly #inbox: Inbox;
  #watched: Watched[] = [];

  constructor(inbox: Inbox) {
    this.#inbox = inbox;
  }

  /** A call whose id is not known could be taken for a later one, so nothing is said of it. */
  watch(itemId: string, call: { callId: string | null; subagentId: string | null } | undefined): void {
    if (!call?.callId) return;
    const watched = { itemId, callId: call.callId, subagentId: call.subagentId };
    this.#watched = [...this.#watched, watched].slice(-MAX_PENDING_PER_SESSION);
  }

  hear({ happening, subagent }: HookEvent): void {
    const own = this.#watched.filter(({ subagentId }) => subagentId === (subagent?.id ?? null));
    switch (happening.type) {
      case "tool-ran":
        this.#conclude(
          own.filter(({ callId }) => callId === happening.callId),
          true,
        );
        break;
      case "batch-ended":
        this.#conclude(
          own.filter(({ callId }) => happening.callIds.includes(callId)),
          false,
        );
        break;
      case "interrupted":
        // Of several calls, a refusal does not say which it was: another may have been running.
        this.#conclude(own, happening.byRefusal && own.length === 1 ? false : undefined);
        break;
      case "started":
      case "stopped":
      case "failed":
      case "subagent-stopped":
        this.#conclude(own, undefined);
        break;
    }
  }

  #conclude(over: Watched[], ran: boolean | undefined): void {
    this.#watched = this.#watched.filter((one) => !over.includes(one));
    if (ran !== undefined) for (const { itemId } of over) this.#inbox.learn(itemId, ran);
  }
}
