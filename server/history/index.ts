import type { Core } from "../core/core.ts";
import type { Tracking } from "../sessions/index.ts";

export function startHistory(_core: Core, _tracking: Tracking): void {}
