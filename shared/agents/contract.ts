import type { RouteTable } from "../platform/definitions.ts";
import { MAX_HOOK_BYTES } from "./limits.ts";

export const HOOK_ROUTES = {
  /** From the hook script. A permission request is held open until it is answered. */
  "POST /local/hook": { access: "local", audit: false, maxBodyBytes: MAX_HOOK_BYTES },
} as const satisfies RouteTable;
