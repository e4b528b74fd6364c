import type { Card } from "../../../../shared/inbox/contract.ts";
import type { Inbox } from "../../../inbox/inbox.ts";
import { newId } from "../../../platform/ids.ts";
import type { Tracked } from "../../../sessions/sessions.ts";
import { cardForDialog } from "../calls/cards.ts";
import type { Dialog } from "../screen/screen.ts";
import { dialogIn, type Sight } from "./judge.ts";

export const SCREEN_SOURCE = "screen";

/** Tells one blocking screen from the next, also when the same command is asked for twice. */
export interface Blockage {
  waitingSince: number | null;
  /** Null for a screen that offers nothing, whose text may change while it stays the same thing. */
  fingerprint: string | null;
}

const UNREAD: Card = { kind: "dialog", title: "Waiting in the terminal", detail: { text: "", options: [] } };

function answerable(sight: Sight): Dialog | undefined {
  const dialog = dialogIn(sight);
  return dialog?.whole && dialog.options.length ? dialog : undefined;
}

/** The item for a session's blocking screen, when no hook told of it. */
export class ScreenItem {
  readonly #inbox: Inbox;
  current: { itemId: string; blockage: Blockage } | undefined;
  /** The item's dialog, while that is on the screen. */
  dialog: Dialog | undefined;
  #explainedSpell: number | undefined;

  constructor(inbox: Inbox) {
    this.#inbox = inbox;
  }

  end(status: "answered-elsewhere" | "gone"): void {
    if (this.current) this.#inbox.close(this.current.itemId, status);
    this.current = undefined;
    this.dialog = undefined;
  }

  /** Keys are on their way to the dialog of this spell of waiting. */
  hasAnswered(status: Sight["status"]): boolean {
    if (!this.current || this.#inbox.isPending(this.current.itemId)) return false;
    return this.current.blockage.waitingSince === status?.since;
  }

  /** A hook's prompt accounts for this spell of waiting. */
  explained({ status }: Pick<Sight, "status">): void {
    this.#explainedSpell = status?.since;
    this.end("gone");
  }

  /** `mayOpen` is false while a hook for this very dialog may still be on its way. */
  review(session: Tracked, sight: Sight, mayOpen: boolean): void {
    const { status } = sight;
    const onScreen = dialogIn(sight);
    const blocked = status
      ? status.kind === "waiting"
      : onScreen !== undefined || session.activity.state === "waiting";
    if (!blocked) {
      this.end("answered-elsewhere");
      return;
    }

    const dialog = answerable(sight);
    const blockage: Blockage = {
      waitingSince: status?.since ?? null,
      fingerprint: dialog?.fingerprint ?? null,
    };
    const known = this.current?.blockage;
    const replaced =
      known?.waitingSince !== blockage.waitingSince || (dialog && known.fingerprint !== dialog.fingerprint);
    if (known && replaced) this.end(known.fingerprint ? "answered-elsewhere" : "gone");

    const path = dialog ? "screen" : "none";
    this.dialog = dialog;
    if (this.current) {
      const { itemId } = this.current;
      if (this.#inbox.get(itemId).path !== path) this.#inbox.revise(itemId, { path });
    } else if (mayOpen && (onScreen || !status || status.since !== this.#explainedSpell)) {
      const card = onScreen ? cardForDialog(onScreen) : UNREAD;
      const item = this.#inbox.open({
        source: SCREEN_SOURCE,
        key: newId(),
        sessionId: session.id,
        card,
        path,
        memo: blockage,
      });
      this.current = { itemId: item.id, blockage };
    }
  }
}
