import { z } from "zod";
import { Act } from "../inbox/rules/act.ts";
import type { RouteTable } from "../platform/definitions.ts";
import { MAX_HOOK_BYTES } from "./limits.ts";

export const HOOK_ROUTES = {
  /** From the hook script. A permission request is held open until it is answered. */
  "POST /local/hook": { access: "local", audit: false, maxBodyBytes: MAX_HOOK_BYTES },
  /** From a role's hook: why the rules refuse what a call does, if they do. */
  "POST /local/loop-calls": {
    access: "local",
    audit: false,
    body: z.object({ acts: z.array(Act), folders: z.object({ session: z.string(), current: z.string() }) }),
    reply: z.object({ refusal: z.string().nullable() }),
    maxBodyBytes: MAX_HOOK_BYTES,
  },
} as const satisfies RouteTable;
