import { z } from "zod";

const Call = z.object({
  /** The agent's own name for the tool. */
  tool: z.string(),
  /** Why no rule may allow it. */
  doubt: z.string().optional(),
});

/** What a call does, in terms that suit any agent. Rules are matched against this. */
export const Act = z.discriminatedUnion("type", [
  Call.extend({ type: z.literal("command"), command: z.string() }),
  Call.extend({ type: z.enum(["read", "write"]), path: z.string() }),
  /** Reads the files of a folder that git does not ignore; with `only`, those of that name. */
  Call.extend({ type: z.literal("search"), path: z.string(), only: z.string().optional() }),
  Call.extend({ type: z.literal("fetch"), url: z.string() }),
  Call.extend({ type: z.literal("other") }),
]);
export type Act = z.infer<typeof Act>;

/** The name that a rule gives to each kind of act. */
export const RULE_TOOLS = {
  command: "Bash",
  write: "Edit",
  read: "Read",
  search: "Read",
  fetch: "WebFetch",
} as const;

export interface Folders {
  /** Where the session began. Patterns start here, so that no `cd` moves what they mean. */
  session: string;
  /** Where its shell is now. */
  current: string;
}
