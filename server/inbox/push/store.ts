import { and, desc, eq, isNotNull, lte, max, ne, notExists, sql } from "drizzle-orm";
import type { PushAttempt, PushPreferences, PushSubscription } from "../../../shared/inbox/push/contract.ts";
import { ATTEMPTS_KEPT_PER_DEVICE } from "../../../shared/inbox/push/limits.ts";
import type { Database } from "../../platform/database.ts";
import { inboxItems } from "../tables.ts";
import { pushAttempts, pushTargets } from "./tables.ts";

export interface Target {
  deviceId: string;
  subscription: PushSubscription | null;
  origin: string | null;
  preferences: PushPreferences;
}

/** Explains a skipped push that is still owed. A server whose data folder was moved is locked as it stops. */
export const WAS_LOCKED = "pocketdeck was locked.";

const DEFAULTS: PushPreferences = { waiting: true, finished: true, error: true, hideDetails: false };

/** Each device's subscription, preferences and latest attempts. */
export class PushStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  target(deviceId: string): Target {
    const row = this.#db.select().from(pushTargets).where(eq(pushTargets.deviceId, deviceId)).get();
    return {
      deviceId,
      subscription: null,
      origin: null,
      ...row,
      preferences: { ...DEFAULTS, ...row?.preferences },
    };
  }

  subscribers(): string[] {
    const rows = this.#db.select().from(pushTargets).where(isNotNull(pushTargets.subscription)).all();
    return rows.map(({ deviceId }) => deviceId);
  }

  subscribe(deviceId: string, subscription: PushSubscription, origin: string | null): void {
    // A browser that pairs again brings its endpoint along, and must not be told twice.
    const elsewhere = and(this.#hasEndpoint(subscription.endpoint), ne(pushTargets.deviceId, deviceId));
    this.#db.update(pushTargets).set({ subscription: null }).where(elsewhere).run();
    this.#save(deviceId, { subscription, origin });
  }

  unsubscribe(deviceId: string): void {
    this.#save(deviceId, { subscription: null });
  }

  /** By endpoint, since the device may have subscribed anew while the old one was being tried. */
  drop(endpoint: string): void {
    this.#db.update(pushTargets).set({ subscription: null }).where(this.#hasEndpoint(endpoint)).run();
  }

  prefer(deviceId: string, changes: Partial<PushPreferences>): void {
    const row = this.#db.select().from(pushTargets).where(eq(pushTargets.deviceId, deviceId)).get();
    this.#save(deviceId, { preferences: { ...row?.preferences, ...changes } });
  }

  attempts(deviceId: string, count = ATTEMPTS_KEPT_PER_DEVICE): PushAttempt[] {
    const { id, at, title, outcome, explanation } = pushAttempts;
    const all = this.#db.select({ id, at, title, outcome, explanation }).from(pushAttempts);
    return all.where(eq(pushAttempts.deviceId, deviceId)).orderBy(desc(id)).limit(count).all();
  }

  /** For any device. 0 if there has been none. */
  lastAttemptAt(): number {
    return (
      this.#db
        .select({ at: max(pushAttempts.at) })
        .from(pushAttempts)
        .get()?.at ?? 0
    );
  }

  wasTold(deviceId: string, itemId: string): boolean {
    const { deviceId: device, itemId: item, outcome, explanation } = pushAttempts;
    const settled = and(
      eq(device, deviceId),
      eq(item, itemId),
      ne(outcome, "retrying"),
      ne(explanation, WAS_LOCKED),
    );
    return this.#db.select().from(pushAttempts).where(settled).get() !== undefined;
  }

  record(attempt: Omit<typeof pushAttempts.$inferInsert, "at">): void {
    const { deviceId } = attempt;
    // The device may have been revoked while its push was under way.
    if (!this.#db.select().from(pushTargets).where(eq(pushTargets.deviceId, deviceId)).get()) return;
    this.#db
      .insert(pushAttempts)
      .values({ ...attempt, at: Date.now() })
      .run();
    const tooOld = this.attempts(deviceId, ATTEMPTS_KEPT_PER_DEVICE + 1)[ATTEMPTS_KEPT_PER_DEVICE];
    if (!tooOld) return;
    // Without its record, an item that still waits would be pushed again after a restart.
    const stillWaits = this.#db
      .select({ id: inboxItems.id })
      .from(inboxItems)
      .where(and(eq(inboxItems.id, pushAttempts.itemId), eq(inboxItems.status, "pending")));
    this.#db
      .delete(pushAttempts)
      .where(and(eq(pushAttempts.deviceId, deviceId), lte(pushAttempts.id, tooOld.id), notExists(stillWaits)))
      .run();
  }

  #hasEndpoint(endpoint: string): ReturnType<typeof sql> {
    return sql`${pushTargets.subscription} ->> 'endpoint' = ${endpoint}`;
  }

  #save(deviceId: string, set: Partial<typeof pushTargets.$inferInsert>): void {
    const insert = this.#db.insert(pushTargets).values({ deviceId, ...set });
    insert.onConflictDoUpdate({ target: pushTargets.deviceId, set }).run();
  }
}
