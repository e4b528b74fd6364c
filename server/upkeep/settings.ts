import { z } from "zod";

/** Keys of config.json. */
export const UPKEEP_SETTINGS = {
  keepAwake: z.boolean().default(true).describe("Keep a Mac awake while a session works or waits."),
  tailscalePort: z
    .number()
    .int()
    .min(1)
    .max(65_535)
    .default(443)
    .describe("The HTTPS port of Tailscale or its Funnel, for when something else is served on 443."),
};
