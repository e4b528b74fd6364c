import { z } from "zod";
import { Done } from "../core/contract.ts";
import type { RouteTable } from "../core/definitions.ts";
import { MAX_PROMPT_CHARACTERS } from "./limits.ts";

export const NewPrompt = z.object({
  text: z
    .string()
    .min(1)
    .max(MAX_PROMPT_CHARACTERS)
    // An escape could end the paste early, and have the rest taken for keys.
    .refine((text) => !/[^\P{Cc}\t\n\r]/u.test(text), "must not hold control characters"),
  /** Chosen by the sender. A retry with the same id sends nothing twice. */
  id: z.string().min(1).max(100),
  /** The sender knows that Claude Code has ended, and means the text for what is left in the pane. */
  afterEnd: z.boolean().optional(),
});
export type NewPrompt = z.infer<typeof NewPrompt>;

export const TERMINAL_ROUTES = {
  "POST /api/sessions/:id/prompt": {
    access: "full",
    body: NewPrompt,
    reply: Done,
    maxBodyBytes: 1024 * 1024,
  },
} as const satisfies RouteTable;
