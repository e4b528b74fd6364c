import { EventEmitter } from "node:events";
import { and, eq, type SQL } from "drizzle-orm";
import { AppError } from "../../shared/errors.ts";
import type { Item, Outcome } from "../../shared/inbox/contract.ts";
import { BY_RULE } from "../../shared/inbox/rules/describe.ts";
import type { LiveItem } from "../../shared/inbox/summary.ts";
import type { Delivery, Ending, NewRequest, Source, StoredRequest } from "../agents/requests.ts";
import { newId } from "../platform/ids.ts";
import { ifThereIsRoom } from "../platform/storage-faults.ts";
import { trace } from "../platform/trace.ts";
import type { Core } from "../transport/core.ts";
import { toLiveItem } from "./live-item.ts";
import { inboxItems } from "./tables.ts";

/** How soon closing an item is tried again on a full disk. Its source will not report the end twice. */
const RETRY_CLOSE_MS = 1000;

type Row = typeof inboxItems.$inferSelect;

/** A loop's gate belongs to no session. */
export type NewItem = Omit<NewRequest, "sessionId"> & { sessionId: string | null };

function toItem({ source: _source, key: _key, memo: _memo, ...item }: Row): Item {
  return { ...item, machine: null } as Item;
}

function afterDelivery(outcome: Outcome, delivery: Delivery): Partial<Row> {
  return delivery === "overtaken"
    ? { status: "answered-elsewhere", outcome: null }
    : { outcome: { ...outcome, delivery } };
}

interface Events {
  opened: [Item];
  ended: [Item];
  /** It has ended, or was never pending, or more is now known of how it ended. */
  concluded: [item: Item, ran?: boolean];
}

/** The durable list of all that waits for a person. Each change is stored before anyone is told. */
export class Inbox extends EventEmitter<Events> {
  /** The answers that are on their way to an agent, by item. */
  readonly deliveries = new Map<string, Promise<void>>();
  readonly #core: Core;
  readonly #pending = new Map<string, Item>();
  readonly #sources = new Map<string, Source>();

  constructor(core: Core) {
    super();
    this.#core = core;
    for (const row of this.#rows(eq(inboxItems.status, "pending"))) this.#pending.set(row.id, toItem(row));
    core.link.provide("inbox", () => this.pending().map(toLiveItem));
  }

  /** Returns the source's items that were pending when the server last stopped. */
  addSource(name: string, source: Source): StoredRequest[] {
    this.#sources.set(name, source);
    const rows = this.#rows(and(eq(inboxItems.status, "pending"), eq(inboxItems.source, name)));
    return rows.map((row) => ({ item: toItem(row), key: row.key, memo: row.memo }));
  }

  sourceOf({ id }: Item): Source | undefined {
    return this.#sources.get(this.#rows(eq(inboxItems.id, id))[0]?.source ?? "");
  }

  /** Oldest first. */
  pending(): Item[] {
    return [...this.#pending.values()];
  }

  isPending(id: string): boolean {
    return this.#pending.has(id);
  }

  get(id: string): Item {
    const item = this.#pending.get(id) ?? this.#rows(eq(inboxItems.id, id)).map(toItem)[0];
    if (!item) throw new AppError("unknown_item");
    return item;
  }

  /** As `get`. An answer that is "sending" with no delivery under way was cut off by a crash. */
  current(id: string): Item {
    if (this.get(id).outcome?.delivery === "sending" && !this.deliveries.has(id))
      this.settle(id, "unconfirmed");
    return this.get(id);
  }

  /** As the live state would have it, also once it has ended. */
  lastShown(id: string): LiveItem | undefined {
    return this.#rows(eq(inboxItems.id, id)).length ? toLiveItem(this.current(id)) : undefined;
  }

  findByKey(key: string): Item | undefined {
    return this.#rows(eq(inboxItems.key, key)).map(toItem)[0];
  }

  /** What `storeWith` writes is stored with the item, or neither is. */
  open({ card, memo = null, ...rest }: NewItem, storeWith?: () => void): Item {
    const life = { status: "pending", createdAt: Date.now(), endedAt: null, outcome: null } as const;
    const row: Row = { id: newId(), ...rest, ...card, ...life, memo };
    this.#core.db.transaction((db) => {
      db.insert(inboxItems).values(row).run();
      storeWith?.();
    });
    const item = toItem(row);
    this.#pending.set(item.id, item);
    this.#core.link.put("inbox", toLiveItem(item));
    trace(item.sessionId, "opened", item);
    this.emit("opened", item);
    return item;
  }

  /** Stores an item that was answered before anyone had to be told of it. */
  record({ card, ...rest }: Omit<NewItem, "memo">, outcome: Outcome): Item {
    const now = Date.now();
    const life = { status: "answered", createdAt: now, endedAt: now, outcome, memo: null } as const;
    const row: Row = { id: newId(), ...rest, ...card, ...life };
    this.#core.db.insert(inboxItems).values(row).run();
    const item = toItem(row);
    this.emit("concluded", item);
    return item;
  }

  /** Changes a pending item. */
  revise(id: string, changes: Partial<Pick<Row, "path" | "detail" | "memo">>): void {
    const item = this.#change(id, "pending", changes);
    if (!item) return;
    this.#pending.set(id, item);
    if (changes.path || changes.detail) this.#core.link.put("inbox", toLiveItem(item));
  }

  /** Ends a pending item that was not answered here. */
  close(id: string, status: Ending): void {
    const stored = ifThereIsRoom(() => [
      this.#change(id, "pending", { status, endedAt: Date.now(), memo: null }),
    ]);
    if (stored) this.#end(stored[0]);
    else setTimeout(() => this.close(id, status), RETRY_CLOSE_MS).unref();
  }

  /** Stores an answer, and returns true, only if it is the item's first. */
  claim(id: string, outcome: Outcome): boolean {
    return this.#end(
      this.#change(id, "pending", { status: "answered", endedAt: Date.now(), outcome, memo: null }),
    );
  }

  /** Records what became of a claimed answer. Later evidence may call it again. */
  settle(id: string, delivery: Delivery): void {
    const { outcome } = this.get(id);
    if (!outcome || outcome.delivery === delivery) return;
    const item = this.#change(id, "answered", afterDelivery(outcome, delivery));
    if (item) this.#announceEnd(item);
  }

  /** Records whether an ended item's call went on to run. It is for the history, so no page is told. */
  reportRun(id: string, ran: boolean): void {
    let item = this.#rows(eq(inboxItems.id, id)).map(toItem)[0];
    if (item?.outcome?.deviceId === BY_RULE) {
      const obeyed = (item.outcome.answer.decision === "allow") === ran;
      item = this.#change(id, "answered", afterDelivery(item.outcome, obeyed ? "taken" : "overtaken"));
    }
    if (item && item.status !== "pending") this.emit("concluded", item, ran);
  }

  #rows(condition: SQL | undefined): Row[] {
    return this.#core.db.select().from(inboxItems).where(condition).orderBy(inboxItems.createdAt).all();
  }

  /** One statement checks the status and writes, so of two racing changes only one happens. */
  #change(id: string, from: Item["status"], changes: Partial<Row>): Item | undefined {
    const condition = and(eq(inboxItems.id, id), eq(inboxItems.status, from));
    return this.#core.db.update(inboxItems).set(changes).where(condition).returning().all().map(toItem)[0];
  }

  #end(item: Item | undefined): boolean {
    if (!item) return false;
    this.#pending.delete(item.id);
    this.#announceEnd(item);
    this.emit("ended", item);
    return true;
  }

  #announceEnd(item: Item): void {
    trace(item.sessionId, "ended", item);
    this.#core.link.put("inbox", toLiveItem(item));
    this.#core.link.remove("inbox", item.id);
    this.emit("concluded", item);
  }
}
