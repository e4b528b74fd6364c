import type { Core } from "../core/core.ts";
import type { Tracking } from "../sessions/index.ts";

export function startTodos(_core: Core, _tracking: Tracking): void {}
