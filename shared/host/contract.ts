import { z } from "zod";
import { Done, Instant, OwnedId } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";

export const Check = z.object({
  /** Stable, for scripts. A device's push checks all have `push`. */
  id: z.string(),
  name: z.string(),
  /** Only `failed` makes `pocketdeck doctor` exit with 1. */
  status: z.enum(["ok", "note", "warning", "failed"]),
  /** With `fix`, in pocketdeck's own words alone: no name, path, address or other program's output. */
  summary: z.string(),
  fix: z.string().optional(),
  /** What may be private. It is left out of a bug report. */
  context: z.string().optional(),
});
export type Check = z.infer<typeof Check>;

export const Diagnosis = z.object({
  ok: z.boolean(),
  version: z.string(),
  system: z.string(),
  checks: z.array(Check),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

/** What `pocketdeck selftest --json` prints. */
export const SelfTest = z.object({
  ok: z.boolean(),
  version: z.string(),
  system: z.string(),
  steps: z.array(
    z.object({
      /** Such as `claude`. The steps are run with each agent that is installed. */
      agent: z.string(),
      /** Stable, for scripts. */
      id: z.string(),
      name: z.string(),
      /** An agent's steps after one that has failed are skipped. */
      status: z.enum(["ok", "failed", "skipped"]),
      ms: z.number().int(),
      /** What was found, or what went wrong. */
      detail: z.string().optional(),
      /** With a failure: the agent's screen and the end of the server's log. */
      evidence: z.string().optional(),
    }),
  ),
});
export type SelfTest = z.infer<typeof SelfTest>;

/** A session that was open when the machine went down. */
export const Interrupted = z.object({
  conversationId: OwnedId,
  title: z.string(),
  cwd: z.string(),
  noticedAt: Instant,
});
export type Interrupted = z.infer<typeof Interrupted>;

const diagnose = {
  audit: false,
  body: z.object({ testPush: z.boolean().default(false) }),
  reply: Diagnosis,
};

export const HOST_ROUTES = {
  "POST /api/doctor": { access: "full", ...diagnose },
  "POST /local/doctor": { access: "local", ...diagnose },
  /** For `setup`: waits while macOS's privacy dialogs are answered. */
  "POST /local/doctor/folders": { access: "local", audit: false, reply: Check },
  /** For `setup`: a test push to each device that has notifications on, and was paired since then. */
  "POST /local/doctor/push": {
    access: "local",
    audit: false,
    body: z.object({ pairedSince: Instant }),
    reply: z.object({ checks: z.array(Check) }),
  },
  /** A WebSocket that the doctor opens to itself through the tunnel. 401 but for a key that it is trying just then. */
  "GET /api/doctor/echo": { access: "open", socket: z.never(), audit: false },
  "GET /local/server": { access: "local", reply: z.object({ pid: z.number().int(), version: z.string() }) },
  "GET /api/interrupted": { access: "view", reply: z.object({ sessions: z.array(Interrupted) }) },
  "DELETE /api/interrupted": { access: "full", reply: Done },
} as const satisfies RouteTable;
