import type { Route } from "../../platform/definitions.ts";

/** Whether a machine lets its home's devices call this route. */
export function isServedToHome({ access, reach }: Route): boolean {
  return access !== "open" && access !== "local" && reach !== "home";
}
