import { EventEmitter } from "node:events";
import { eq } from "drizzle-orm";
import type { Device } from "../../../shared/access/devices/contract.ts";
import { AppError } from "../../../shared/errors.ts";
import type { Role } from "../../../shared/platform/roles.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Database } from "../../platform/database.ts";
import { newId } from "../../platform/ids.ts";
import { ifThereIsRoom } from "../../platform/storage-faults.ts";
import { devices, scopedDevices } from "./tables.ts";

// "Last seen" is shown to the minute, so most requests need no write.
const SEEN_STEP_MS = 60_000;

export class Devices extends EventEmitter<{ paired: [Device]; revoked: [Device] }> {
  readonly #db: Database;

  constructor(db: Database) {
    super();
    this.#db = db;
  }

  list(): Device[] {
    return this.#db.select().from(devices).orderBy(devices.createdAt).all();
  }

  find(id: string): Device | undefined {
    return this.#db.select().from(devices).where(eq(devices.id, id)).get();
  }

  add(name: string, role: Role): Device {
    const now = Date.now();
    const device = { id: newId(), name: visibleText(name), role, createdAt: now, lastSeenAt: now };
    this.#db.insert(devices).values(device).run();
    this.emit("paired", device);
    return device;
  }

  markSeen(device: Device): void {
    if (Date.now() - device.lastSeenAt < SEEN_STEP_MS) return;
    ifThereIsRoom(() =>
      this.#db.update(devices).set({ lastSeenAt: Date.now() }).where(eq(devices.id, device.id)).run(),
    );
  }

  /** When it first used a token that is limited to a private path. */
  scopedSince(id: string): number | undefined {
    return this.#db.select().from(scopedDevices).where(eq(scopedDevices.deviceId, id)).get()?.since;
  }

  markScoped(deviceId: string): void {
    if (this.scopedSince(deviceId) !== undefined) return;
    ifThereIsRoom(() => this.#db.insert(scopedDevices).values({ deviceId, since: Date.now() }).run());
  }

  rename(id: string, name: string): Device {
    const [device] = this.#db
      .update(devices)
      .set({ name: visibleText(name) })
      .where(eq(devices.id, id))
      .returning()
      .all();
    if (!device) throw new AppError("unknown_device");
    return device;
  }

  /** Rows that belong to the device go with it, by their foreign keys. */
  revoke(id: string): void {
    const device = this.#db.delete(devices).where(eq(devices.id, id)).returning().get();
    if (!device) throw new AppError("unknown_device");
    this.emit("revoked", device);
  }
}
