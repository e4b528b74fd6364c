import { EventEmitter } from "node:events";
import type { PushAttempt } from "../../../shared/inbox/push/contract.ts";
import { RETRY_DELAYS_MS } from "../../../shared/inbox/push/limits.ts";
import { maskSecrets } from "../../platform/mask-secrets.ts";
import type { Core } from "../../transport/core.ts";
import { buildPayload, type Notice } from "./notice.ts";
import { ReplyPool } from "./reply-pool.ts";
import { type PushStore, WAS_LOCKED } from "./store.ts";
import { isPushService } from "./subscriptions.ts";
import type { Transport } from "./transport.ts";

interface NotifierParts {
  core: Core;
  store: PushStore;
  transport: Transport;
  badge(): number;
  /** What to call this machine, once it shows others too. */
  ownName(): string | undefined;
  /** Whether a device will be `full` at any moment at which it may open the push. */
  readsAll(deviceId: string): boolean;
}

/** Tells devices, retries, and writes down each attempt. */
export class Notifier extends EventEmitter<{ notice: [Notice]; skipped: [Notice] }> {
  readonly #parts: NotifierParts;
  readonly #timers = new Set<NodeJS.Timeout>();
  readonly #replies = new ReplyPool(this);

  constructor(parts: NotifierParts) {
    super();
    this.#parts = parts;
    parts.core.onStop(() => this.#timers.forEach(clearTimeout));
  }

  get store(): PushStore {
    return this.#parts.store;
  }

  hangUp(): void {
    this.#parts.transport.hangUp();
  }

  /** Runs `work` after a delay, unless the server stops first. */
  later(delayMs: number, work: () => unknown): void {
    const timer = setTimeout(async () => {
      this.#timers.delete(timer);
      await work();
    }, delayMs);
    this.#timers.add(timer);
  }

  /** Never resolves if the server stops first. */
  pause(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.later(delayMs, resolve));
  }

  /** Tells every device that wants it. None is told of the same item twice. Resolves after the last retry. */
  async notify(notice: Notice): Promise<void> {
    if (!notice.machine) this.emit("notice", notice);
    const machine = notice.machine ?? this.#parts.ownName();
    const named = machine ? { ...notice, title: `${machine} · ${notice.title}` } : notice;
    await (notice.isReply ? this.#replies.add(named) : this.notifyAsOne([named], () => named));
  }

  /** As `notify`. A device that is due several of the notices gets what `merge` makes of them. */
  async notifyAsOne(notices: Notice[], merge: (several: Notice[]) => Notice): Promise<void> {
    const { store } = this.#parts;
    const tell = async (deviceId: string): Promise<void> => {
      const due = notices.filter(({ itemId }) => !itemId || !store.wasTold(deviceId, itemId));
      const notice = due.length > 1 ? merge(due) : due[0];
      if (!notice) return;
      if (notice.topic === "always" || store.target(deviceId).preferences[notice.topic])
        await this.send(deviceId, notice);
      else if (due[0]?.itemId) this.#record(deviceId, notice, "skipped", "This device has these turned off.");
    };
    await Promise.all(store.subscribers().map(tell));
  }

  /** Writes down why nobody was told. */
  skip(notice: Notice, why: string): void {
    this.emit("skipped", notice);
    for (const deviceId of this.#parts.store.subscribers()) this.#record(deviceId, notice, "skipped", why);
  }

  /** Resolves after the last attempt. */
  async send(deviceId: string, notice: Notice, delays = RETRY_DELAYS_MS): Promise<void> {
    const { core, store, transport, badge, readsAll } = this.#parts;
    const { subscription, origin, preferences } = store.target(deviceId);
    if (!subscription) return;
    if (core.api.admission.isLocked()) return this.#record(deviceId, notice, "skipped", WAS_LOCKED);
    if (!isPushService(subscription.endpoint)) {
      return this.#record(
        deviceId,
        notice,
        "failed",
        "Its push service is no longer in POCKETDECK_PUSH_HOSTS.",
      );
    }
    const { addresses } = core;
    // While a tunnel is still opening, the app's own address is a better guess than loopback.
    const home =
      origin && (!addresses.publicUrl || addresses.knowsOrigin(origin)) ? origin : addresses.bestUrl;
    const payload = buildPayload(notice, {
      origin: home,
      hideDetails: preferences.hideDetails,
      badge: badge(),
      // At another address than its own, the device has no app yet to show a card.
      cards: home === (origin ?? home) ? notice.cards?.(readsAll(deviceId)) : [],
    });
    const { outcome, explanation, retryAfterMs = 0 } = await transport.send(subscription, payload);
    if (outcome === "dropped") store.drop(subscription.endpoint);
    const [delay, ...rest] = delays;
    if (outcome !== "retrying") return this.#record(deviceId, notice, outcome, explanation);
    if (delay === undefined) return this.#record(deviceId, notice, "failed", explanation);
    this.#record(deviceId, notice, outcome, explanation);
    await this.pause(Math.max(delay, retryAfterMs));
    if (notice.stillTrue?.() !== false) return this.send(deviceId, notice, rest);
    this.#record(deviceId, notice, "skipped", "It had ended before the next try.");
  }

  #record(deviceId: string, notice: Notice, outcome: PushAttempt["outcome"], explanation: string): void {
    for (const part of notice.parts ?? [notice]) {
      const title = `${maskSecrets(part.title)}: ${maskSecrets(part.body)}`;
      this.#parts.store.record({ deviceId, itemId: part.itemId, title, outcome, explanation });
    }
  }
}
