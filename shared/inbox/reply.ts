import { z } from "zod";
import { FileStatus } from "../repo/model.ts";

/** How the repository differs from when the turn began, whoever changed it. */
export const TurnChanges = z.object({
  files: z.array(z.object({ path: z.string(), status: FileStatus })),
  /** Files beyond those listed. */
  more: z.number().int(),
  commits: z.number().int(),
});
export type TurnChanges = z.infer<typeof TurnChanges>;

export const ReplyDetail = z.object({
  /** The agent's last message of the turn, as Markdown. */
  text: z.string(),
  /** Null outside a repository, when the turn's start was not seen, and in an abridged reply. */
  changes: TurnChanges.nullable(),
  /** This copy has only the end of the text, and no changes. A `full` device can fetch the rest. */
  abridged: z.boolean(),
});
export type ReplyDetail = z.infer<typeof ReplyDetail>;
