import type { Card } from "../../../../shared/inbox/contract.ts";
import { newId } from "../../../platform/ids.ts";
import type { Deliver, Delivery, Ending, RequestHost } from "../../requests.ts";
import type { AgentSession, AgentStatus } from "../../session.ts";
import { cardForDialog } from "../calls/cards.ts";
import type { Dialog } from "../screen/screen.ts";
import { dialogIn, type Observation } from "./evidence.ts";

export const SCREEN_SOURCE = "screen";

/** Tells one dialog from the next, also when one command is asked for twice. It is the item's memo. */
export interface DialogIdentity {
  waitingSince: number | null;
  /** Null for a screen that offers nothing, whose text may change while it stays the same thing. */
  fingerprint: string | null;
}

const UNREAD: Card = { kind: "dialog", title: "Waiting in the terminal", detail: { text: "", options: [] } };

/** The card for whatever a session waits on when no hook told of it, such as the question of trust. */
export class UnhookedDialog {
  readonly #host: RequestHost;
  #card: { itemId: string; identity: DialogIdentity } | undefined;
  #explainedWait: number | undefined;
  /** The card's dialog, while that is on the screen and can be answered. */
  dialog: Dialog | undefined;

  constructor(host: RequestHost) {
    this.#host = host;
  }

  get itemId(): string | undefined {
    return this.#card?.itemId;
  }

  restore(itemId: string, identity: DialogIdentity): void {
    this.#card = { itemId, identity };
  }

  end(ending: Ending): void {
    if (this.#card) this.#host.close(this.#card.itemId, ending);
    this.#card = undefined;
    this.dialog = undefined;
  }

  /** A device has answered the dialog of this wait, and keys are on their way to it. */
  isBeingAnswered(status: AgentStatus | null): boolean {
    if (!this.#card || this.#host.get(this.#card.itemId).status === "pending") return false;
    return this.#card.identity.waitingSince === status?.since;
  }

  /** Presses the keys of the card's answer. If they are not taken, a dialog that is still up gets a new card. */
  async deliver(press: Deliver): Promise<Delivery> {
    const card = this.#card;
    let delivery: Delivery | undefined;
    try {
      delivery = await press();
      return delivery;
    } finally {
      if (delivery !== "taken" && card && card === this.#card) {
        // The file alone is no cause for one, since it trails a dialog that has closed.
        this.#explainedWait = card.identity.waitingSince ?? undefined;
        this.end("gone");
      }
    }
  }

  /** A hook's request or a form is what the session waits on. */
  explained(status: AgentStatus | null): void {
    this.#explainedWait = status?.since;
    this.end("gone");
  }

  /** `mayRaise` is false while a hook for this very dialog may still be on its way. */
  review(session: Pick<AgentSession, "id" | "activity">, observation: Observation, mayRaise: boolean): void {
    const { status } = observation;
    const onScreen = dialogIn(observation);
    const waits = status
      ? status.kind === "waiting"
      : onScreen !== undefined || session.activity.state === "waiting";
    if (!waits) {
      this.end("answered-elsewhere");
      return;
    }

    const dialog = onScreen?.whole && onScreen.options.length ? onScreen : undefined;
    const identity = { waitingSince: status?.since ?? null, fingerprint: dialog?.fingerprint ?? null };
    const known = this.#card?.identity;
    const replaced =
      known?.waitingSince !== identity.waitingSince || (dialog && known.fingerprint !== dialog.fingerprint);
    if (known && replaced) this.end(known.fingerprint ? "answered-elsewhere" : "gone");

    const path = dialog ? "screen" : "none";
    this.dialog = dialog;
    if (this.#card) {
      const { itemId } = this.#card;
      if (this.#host.get(itemId).path !== path) this.#host.revise(itemId, { path });
    } else if (mayRaise && (onScreen || !status || status.since !== this.#explainedWait)) {
      const item = this.#host.raise({
        source: SCREEN_SOURCE,
        key: newId(),
        sessionId: session.id,
        card: onScreen ? cardForDialog(onScreen) : UNREAD,
        path,
        memo: identity,
      });
      this.#card = { itemId: item.id, identity };
    }
  }
}
