import type { Device } from "../../shared/access/devices/contract.ts";
import { type Role, roleAllows } from "../../shared/platform/roles.ts";
import { createStored } from "../ui/stored.ts";

/**
 * This device: null when the server has said that it is not paired, undefined until it has said
 * anything. It is remembered only so that the app starts at once; the cookie is what counts.
 */
export const [device, setDevice] = createStored<Device | null | undefined>("device", undefined);

/** For showing and hiding controls. The server enforces roles itself. */
export function may(role: Role): boolean {
  return roleAllows(device()?.role ?? "view", role);
}
