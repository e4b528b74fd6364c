import { z } from "zod";
import { DEFAULT_HISTORY_DAYS } from "../../shared/history/limits.ts";

/** Keys of config.json. */
export const HISTORY_SETTINGS = {
  /** How long a prompt is kept after it has ended. */
  historyDays: z.number().int().min(1).default(DEFAULT_HISTORY_DAYS),
};
