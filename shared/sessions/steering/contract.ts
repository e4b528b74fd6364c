import { z } from "zod";
import type { RouteTable } from "../../platform/definitions.ts";
import { MAX_COMPLETED_CHARACTERS, MAX_MODE_CHARACTERS } from "./limits.ts";

/** The agent's own name for a permission mode. */
export const ModeName = z.string().trim().min(1).max(MAX_MODE_CHARACTERS);

export const Mode = z.object({ name: z.string(), label: z.string(), description: z.string() });
export type Mode = z.infer<typeof Mode>;

export const Completion = z.object({
  /** Takes the place of the word. It ends in a space, unless there is more to complete. */
  text: z.string(),
  label: z.string(),
  description: z.string(),
});
export type Completion = z.infer<typeof Completion>;

const Modes = z.object({ mode: z.string().nullable(), modes: z.array(Mode) });

export const STEERING_ROUTES = {
  /** Stops the turn. Safe to repeat: `stopped` is false if no turn was running. */
  "POST /api/sessions/:id/interrupt": { access: "full", reply: z.object({ stopped: z.boolean() }) },
  /** As the session's screen has it now, and the modes to choose from. */
  "GET /api/sessions/:id/mode": { access: "view", reply: Modes },
  /** Safe to repeat. It succeeds once the session's screen shows that mode. */
  "POST /api/sessions/:id/mode": { access: "full", body: z.object({ mode: ModeName }), reply: Modes },
  /** Commands for a `word` that starts with `/`, and files for one that starts with `@`. */
  "GET /api/sessions/:id/completions": {
    access: "full",
    query: z.object({
      word: z
        .string()
        .max(MAX_COMPLETED_CHARACTERS)
        .regex(/^[/@]\P{Cc}*$/u, "must be one line that starts with / or @"),
    }),
    reply: z.object({ completions: z.array(Completion) }),
  },
} as const satisfies RouteTable;
