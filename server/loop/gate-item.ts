import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Answer, ItemOf, Outcome } from "../../shared/inbox/contract.ts";
import type { Baton } from "../../shared/loop/baton.ts";
import { NO_DEVICE } from "../../shared/loop/gates.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../shared/sessions/limits.ts";
import type { Inbox } from "../inbox/inbox.ts";
import { newId } from "../platform/ids.ts";

export const GATE_SOURCE = "loop";

/** Who answered a gate. */
export type Answerer = Pick<Outcome, "deviceId" | "deviceName">;
export const COMMAND_LINE: Answerer = { deviceId: NO_DEVICE, deviceName: "the command line" };
export const HAND_EDIT: Answerer = { deviceId: NO_DEVICE, deviceName: "a hand edit" };

/** Whether an item shows the very gate that the baton has. */
export function showsGate({ detail }: ItemOf<"gate">, { ticket, round, gate }: Baton): boolean {
  return isDeepStrictEqual([detail.ticket, detail.round, detail.gate], [ticket, round, gate]);
}

export function showsHalt({ detail }: ItemOf<"gate">): boolean {
  return detail.gate.options.some(({ effect }) => effect === "recheck");
}

/** A loop's place in the inbox, which holds one item at most. */
export class GateItem {
  readonly #inbox: Inbox;
  readonly #loopId: string;
  readonly #repo: string;

  constructor(inbox: Inbox, loopId: string, repo: string) {
    this.#inbox = inbox;
    this.#loopId = loopId;
    this.#repo = repo;
  }

  get pending(): ItemOf<"gate"> | undefined {
    return this.#inbox
      .pending()
      .find((item): item is ItemOf<"gate"> => item.kind === "gate" && item.detail.loopId === this.#loopId);
  }

  /**
   * Makes the inbox show the baton's gate. A changed gate gets a new item, so an answer to the old one cannot
   * release it.
   */
  show(baton: Baton): void {
    const { pending } = this;
    if (pending && showsGate(pending, baton)) return;
    const { ticket, round, gate } = baton;
    // Answers and Stop record themselves, so a gate that vanished otherwise was removed by hand.
    if (!gate) this.record({ option: "Remove the gate" }, HAND_EDIT);
    this.drop();
    if (!gate) return;
    const title = oneLine(
      `${basename(this.#repo)}: ${gate.question.replaceAll("`", "")}`,
      MAX_TITLE_CHARACTERS,
    );
    const detail = { loopId: this.#loopId, repo: this.#repo, ticket, round, gate };
    const card = { kind: "gate" as const, title, detail };
    this.#inbox.open({ source: GATE_SOURCE, key: `gate:${newId()}`, sessionId: null, card, path: "direct" });
  }

  /** Ends the item with an answer that did not come through the inbox. */
  record(answer: Answer, by: Answerer): void {
    const { pending } = this;
    if (pending && !showsHalt(pending)) this.#inbox.claim(pending.id, { answer, ...by, delivery: "taken" });
  }

  answererOf({ id }: ItemOf<"gate">): Answerer {
    const { deviceId = "", deviceName = "a device" } = this.#inbox.get(id).outcome ?? {};
    return { deviceId, deviceName };
  }

  drop(): void {
    const { pending } = this;
    if (pending) this.#inbox.close(pending.id, "gone");
  }
}
