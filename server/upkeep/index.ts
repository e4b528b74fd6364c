import type { Core } from "../core/core.ts";
import type { Notifier } from "../push/notifier.ts";
import type { Tracking } from "../sessions/index.ts";
import type { Tunnel } from "../tunnel/tunnel.ts";

export interface Parts {
  tracking: Tracking;
  notifier: Notifier;
  tunnel: Tunnel;
}

export function startUpkeep(_core: Core, _parts: Parts): void {}
