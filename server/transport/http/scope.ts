import type { Context } from "hono";
import { getPath } from "hono/utils/url";
import { SCOPE_PREFIX } from "../../../shared/access/devices/scope.ts";

/** The path that routes are matched against. */
export function pathWithoutScope(request: Request): string {
  return getPath(request).replace(SCOPE_PREFIX, "");
}

/** The private path that a request came under, to which its cookies are limited. */
export function scopeOf({ req }: Context): string | undefined {
  return SCOPE_PREFIX.exec(getPath(req.raw))?.[0];
}
