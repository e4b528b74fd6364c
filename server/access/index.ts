import type { Lock } from "../../shared/access/contract.ts";
import type { Core } from "../transport/core.ts";
import { type NameOf, startAudit } from "./audit/index.ts";
import type { Pairing } from "./devices/index.ts";
import { hasLockFile, setLockFile } from "./lock-file.ts";
import { startPasskeys } from "./passkey-routes.ts";

function startLock({ api, home }: Core, pairing: Pairing): void {
  // Kept in memory too, so that the lock holds even if its file cannot be written.
  let lockedHere = false;
  api.admission.isLockedHere = () => lockedHere || hasLockFile(home);

  async function outcome(): Promise<Lock> {
    const unaware = await api.admission.unawareOfLock();
    return { locked: api.admission.isLocked(), unaware: unaware.length ? unaware : undefined };
  }
  api.sockets.on("lockedOut", () => pairing.withdrawInvitations());
  api.handle(["POST /api/lock", "POST /local/lock"], () => {
    lockedHere = true;
    api.sockets.lockOut();
    setLockFile(home, true);
    return outcome();
  });
  api.handle("DELETE /local/lock", () => {
    setLockFile(home, false);
    lockedHere = false;
    api.sockets.emit("unlocked");
    return outcome();
  });
}

/** `titleOf` names an item or a session for the audit log. */
export function startAccess(core: Core, pairing: Pairing, titleOf: NameOf): void {
  startLock(core, pairing);
  startPasskeys(core);
  startAudit(core, (id) => titleOf(id) ?? pairing.devices.find(id)?.name);
}
