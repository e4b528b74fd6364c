/** What a call does, in terms that suit any agent. Rules are matched against this. */
export type Act = {
  /** The agent's own name for the tool. */
  tool: string;
  /** Why no rule may allow it. */
  doubt?: string;
} & (
  | { type: "command"; command: string }
  | { type: "read" | "write"; path: string }
  /** Reads the files of a folder that git does not ignore; with `only`, those of that name. */
  | { type: "search"; path: string; only?: string }
  | { type: "fetch"; url: string }
  | { type: "other" }
);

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
