import type { Devices } from "../access/devices/devices.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Notifier } from "../inbox/push/notifier.ts";
import { VERSION } from "../platform/package.ts";
import type { Tracking } from "../sessions/index.ts";
import type { Todos } from "../todos/index.ts";
import type { Core } from "../transport/core.ts";
import type { Tunnel } from "../transport/tunnel/tunnel.ts";
import { startDoctor } from "./doctor/index.ts";
import { offerInterrupted } from "./interrupted.ts";
import { keepAwake } from "./keep-awake.ts";
import { tellOfNewAddress } from "./moved.ts";
import { watchForNewBuild } from "./new-build.ts";
import { onWake } from "./wake.ts";

export interface Parts {
  tracking: Tracking;
  inbox: Inbox;
  notifier: Notifier;
  tunnel: Tunnel;
  devices: Devices;
  todos: Todos;
}

export function startHost(core: Core, parts: Parts): void {
  const { tracking, notifier, tunnel } = parts;
  core.api.handle("GET /local/server", () => ({ pid: process.pid, version: VERSION }));
  startDoctor(core, parts, watchForNewBuild(core));
  offerInterrupted(core, tracking, notifier);
  keepAwake(core, tracking, parts.inbox);
  tunnel.on("moved", (url) => tellOfNewAddress(core, notifier, url));
  onWake(core, () => {
    notifier.hangUp();
    return tunnel.reconnect();
  });
}
