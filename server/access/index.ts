import type { Inbox } from "../inbox/inbox.ts";
import type { Tracking } from "../sessions/index.ts";
import type { Core } from "../transport/core.ts";
import { startAudit } from "./audit/index.ts";
import type { Pairing } from "./devices/index.ts";
import { hasLockFile, setLockFile } from "./lock-file.ts";
import { startPasskeys } from "./passkey-routes.ts";

function startLock({ api, home }: Core, pairing: Pairing): void {
  // Holds even if the file cannot be written.
  let lockedHere = false;
  api.admission.isLocked = () => lockedHere || hasLockFile(home);
  api.handle(["POST /api/lock", "POST /local/lock"], () => {
    lockedHere = true;
    api.sockets.lockOut();
    pairing.withdrawInvitations();
    setLockFile(home, true);
    return { locked: true };
  });
  api.handle("DELETE /local/lock", () => {
    setLockFile(home, false);
    lockedHere = false;
    return { locked: false };
  });
}

export function startAccess(core: Core, pairing: Pairing, inbox: Inbox, { sessions }: Tracking): void {
  startLock(core, pairing);
  startPasskeys(core);
  startAudit(core, (id) => {
    const item = inbox.pending().find((one) => one.id === id);
    return item?.title ?? sessions.find(id)?.view.title ?? pairing.devices.find(id)?.name;
  });
}
