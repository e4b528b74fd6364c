import type { Core } from "../core/core.ts";
import type { Pairing } from "../devices/index.ts";
import type { Inbox } from "../inbox/inbox.ts";

export function startTrust(_core: Core, _pairing: Pairing, _inbox: Inbox): void {}
