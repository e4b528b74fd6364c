import type { Core } from "../core/core.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Notifier } from "../push/notifier.ts";

export function startLoops(_core: Core, _inbox: Inbox, _notifier: Notifier): void {}
