import type { Inbox } from "../inbox/inbox.ts";
import { tellOfNewAddress } from "../inbox/push/new-address.ts";
import { VERSION } from "../platform/package.ts";
import type { Core } from "../transport/core.ts";
import { type Checked, startDoctor } from "./doctor/index.ts";
import { offerInterrupted } from "./interrupted.ts";
import { keepAwake } from "./keep-awake.ts";
import { watchForNewBuild } from "./new-build.ts";
import { onWake } from "./wake.ts";

export function startHost(core: Core, parts: Checked & { inbox: Inbox }): void {
  const { sessionParts, notifier, tunnel } = parts;
  core.api.handle("GET /local/server", () => ({ pid: process.pid, version: VERSION }));
  startDoctor(core, parts, watchForNewBuild(core));
  offerInterrupted(core, sessionParts, notifier);
  keepAwake(core, sessionParts, parts.inbox);
  tunnel.on("moved", (url) => tellOfNewAddress(core, notifier, url));
  onWake(core, () => {
    notifier.hangUp();
    return tunnel.reconnect();
  });
}
