import { isDeepStrictEqual } from "node:util";
import { LinkState, MERGED, type Member, type Merged } from "../../../shared/live-state.ts";
import { MAX_FAR_MEMBERS, MAX_FAR_STATE_BYTES } from "../../../shared/machines/forwarding/limits.ts";
import { Members } from "./members.ts";
import type { Reader } from "./reader.ts";

export interface Changes {
  put(collection: Merged, value: Member<Merged>, before: Member<Merged> | undefined): void;
  remove(collection: Merged, id: string): void;
}

const MAX_DELIVERING = 100;

const TOO_MUCH = `Its state is over ${MAX_FAR_MEMBERS} entries or ${MAX_FAR_STATE_BYTES / 1024 ** 2} MB`;

/** The home's copy of one machine's live state. It is kept, marked stale, while that machine is away. */
export class Mirror {
  members = new Members();
  /** The state that is arriving. Until it is whole, pages keep the old one. */
  #arriving: Members | undefined = new Members();
  /** Items that left the inbox while their answer was still being delivered. */
  #delivering: string[] = [];
  readonly #reader: Reader;
  readonly #changes: Changes;

  constructor(reader: Reader, changes: Changes) {
    this.#reader = reader;
    this.#changes = changes;
  }

  get isCurrent(): boolean {
    return !this.#arriving;
  }

  /** The items of which the end is not known. */
  openItems(): string[] {
    return [...this.members.list("inbox").map(({ id }) => id), ...this.#delivering];
  }

  /** Returns why it is refused, if it is. */
  put(collection: Merged, sent: unknown, bytes: number): string | undefined {
    const value = this.#reader.read(LinkState.shape[collection].element, sent);
    if (!value) return `An entry of its "${collection}" is malformed`;
    const before = this.members.find(collection, value.id);
    if (!(this.#arriving ?? this.members).put(collection, value, bytes)) return TOO_MUCH;
    if ("outcome" in value) {
      this.#delivering = this.#delivering.filter((id) => id !== value.id).slice(-MAX_DELIVERING);
      if (value.outcome?.delivery === "sending") this.#delivering.push(value.id);
    }
    if (this.isCurrent) this.#changes.put(collection, value, before);
    return undefined;
  }

  remove(collection: Merged, id: string): void {
    if ((this.#arriving ?? this.members).remove(collection, id) && this.isCurrent)
      this.#changes.remove(collection, id);
  }

  /** The state has arrived whole. Only what differs from the old one is passed on. */
  complete(): void {
    if (!this.#arriving) return;
    const old = this.members;
    this.members = this.#arriving;
    this.#arriving = undefined;
    for (const collection of MERGED) {
      for (const value of this.members.list(collection)) {
        const before = old.find(collection, value.id);
        if (!isDeepStrictEqual(value, before)) this.#changes.put(collection, value, before);
      }
      for (const { id } of old.list(collection))
        if (!this.members.find(collection, id)) this.#changes.remove(collection, id);
    }
    // These ended while the link was down, and came only to tell how.
    for (const { id, status } of this.members.list("inbox"))
      if (status !== "pending") this.remove("inbox", id);
  }

  goStale(): void {
    this.#arriving = new Members();
    for (const collection of ["sessions", "inbox"] as const) {
      for (const before of this.members.list(collection).filter(({ stale }) => !stale)) {
        const value = { ...before, stale: true as const };
        this.members.put(collection, value);
        this.#changes.put(collection, value, before);
      }
    }
  }

  /** Takes what an earlier server last had of a machine that is still away. */
  restore(state: Pick<LinkState, Merged>): void {
    for (const collection of MERGED)
      for (const value of state[collection]) this.members.put(collection, value);
  }

  clear(): void {
    this.#arriving = new Members();
    this.complete();
  }
}
