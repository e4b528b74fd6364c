import type { Route } from "../platform/definitions.ts";

/** Every write and every socket is in the audit log, unless its route says otherwise. */
export function isAudited(key: string, route: Route): boolean {
  return route.audit ?? (route.socket !== undefined || !key.startsWith("GET "));
}
