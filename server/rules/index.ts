import type { Core } from "../core/core.ts";

export type Rules = object;

export function startRules(_core: Core): Rules {
  return {};
}
