import type { Context } from "hono";
import type { Device } from "../../../shared/access/devices/contract.ts";
import { AppError } from "../../../shared/errors.ts";
import type { Route } from "../../../shared/platform/definitions.ts";
import { roleAllows } from "../../../shared/platform/roles.ts";
import type { RouteKey } from "../../../shared/routes.ts";

export interface Pass {
  /** With the role that holds just now. Undefined on a route that needs no token. */
  device?: Device;
  /** It is `full`, and counts as `approve` until it proves itself with its passkey. */
  unproven?: boolean;
  /** When its proof runs out, if its role rests on one. */
  provenUntil?: number;
  /** The call came over the link. The device is one of the home's, which has checked its token and passkey. */
  fromHome?: true;
  /** When a call from the home is too old to act on. */
  freshUntil?: number;
}

/** Decides who gets in. `server/access` supplies the checks, and until it has, everyone is refused. */
export class Admission {
  authenticate: (context: Context) => Promise<Device> = () => Promise.reject(new AppError("unpaired"));
  isPaired: (deviceId: string) => boolean = () => false;
  /** This machine's own lock, which also shuts its home out. */
  isLockedHere: () => boolean = () => true;
  /** As last heard. `server/machines` supplies it, and the next. */
  isHomeLocked: () => boolean = () => false;
  /** Waits a moment for the other machines to hear of a lock or its end, and names those that have not. */
  unawareOfLock: () => Promise<string[]> = async () => [];
  needsProof: (deviceId: string) => boolean = () => true;
  /** Undefined for a device that needs no proof. */
  provenUntil: (device: Device, context: Context) => number | undefined = () => 0;
  /** Reads whom the home vouches for. `server/machines` supplies it. */
  vouchedFor: (context: Context) => Pass = () => ({});
  /** Throws to turn away a caller on the Unix socket. */
  checkLocalCaller: (key: RouteKey, context: Context) => Promise<void> = async () => {};

  /** Whether the devices that are paired with this machine are shut out. */
  isLocked(): boolean {
    return this.isLockedHere() || this.isHomeLocked();
  }

  /**
   * A `full` device that owes its passkey counts as `approve`. So a handler's own check for `full` also
   * requires the passkey, without knowing about passkeys.
   */
  async identify(route: Route, context: Context): Promise<Pass> {
    this.#checkLock(route);
    if (route.access === "open" || route.access === "local") return {};
    const device = await this.authenticate(context);
    if (device.role !== "full" || route.passkey === false) return { device };
    const provenUntil = this.provenUntil(device, context);
    if (provenUntil === undefined || provenUntil > Date.now()) return { device, provenUntil };
    return { device: { ...device, role: "approve" }, unproven: true };
  }

  /** Asked again after each wait, so that a slow body cannot outlast a lock, a revocation or a proof. */
  check(route: Route, { device, provenUntil = Infinity, fromHome, freshUntil = Infinity }: Pass): void {
    this.#checkLock(route, fromHome);
    if (route.access === "open" || route.access === "local") return;
    if (!device || !(fromHome || this.isPaired(device.id))) throw new AppError("unpaired");
    if (!roleAllows(device.role, route.access)) throw new AppError("role_too_low");
    if (provenUntil <= Date.now()) throw new AppError("passkey_needed");
    if (freshUntil < Date.now()) throw new AppError("machine_late");
  }

  /** A home that sends a call has checked its own lock, and knows it better. */
  #checkLock({ access, whileLocked }: Route, fromHome = false): void {
    if (access === "local" || whileLocked) return;
    if (fromHome ? this.isLockedHere() : this.isLocked()) throw new AppError("locked");
  }
}
