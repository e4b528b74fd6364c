import { MERGED, type Member, type Merged } from "../../../shared/live-state.ts";
import { MAX_FAR_MEMBERS, MAX_FAR_STATE_BYTES } from "../../../shared/machines/forwarding/limits.ts";

type Entry = { value: Member<Merged>; bytes: number };

/** One machine's live state, and how much of its allowance that takes. */
export class Members {
  readonly #entries = Object.fromEntries(MERGED.map((name) => [name, new Map()])) as Record<
    Merged,
    Map<string, Entry>
  >;
  #count = 0;
  #bytes = 0;

  list<C extends Merged>(collection: C): Member<C>[] {
    return [...this.#entries[collection].values()].map(({ value }) => value as Member<C>);
  }

  find<C extends Merged>(collection: C, id: string): Member<C> | undefined {
    return this.#entries[collection].get(id)?.value as Member<C> | undefined;
  }

  /** False, with nothing changed, if there is no room. Without `bytes`, it keeps the size that it had. */
  put(collection: Merged, value: Member<Merged>, bytes?: number): boolean {
    const before = this.#entries[collection].get(value.id);
    const entry = { value, bytes: bytes ?? before?.bytes ?? 0 };
    const count = this.#count + (before ? 0 : 1);
    const total = this.#bytes + entry.bytes - (before?.bytes ?? 0);
    if (count > MAX_FAR_MEMBERS || total > MAX_FAR_STATE_BYTES) return false;
    this.#entries[collection].set(value.id, entry);
    this.#count = count;
    this.#bytes = total;
    return true;
  }

  remove(collection: Merged, id: string): boolean {
    const entry = this.#entries[collection].get(id);
    if (!entry) return false;
    this.#count -= 1;
    this.#bytes -= entry.bytes;
    return this.#entries[collection].delete(id);
  }
}
