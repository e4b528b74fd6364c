import type { Core } from "../core/core.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Tracking } from "../sessions/index.ts";

export function startTerminal(_core: Core, _tracking: Tracking, _inbox: Inbox): void {}
