import { z } from "zod";
import { FileStatus } from "../repo/model.ts";
import { REPLY_END_CHARACTERS } from "./limits.ts";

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

/** The end of a text, where an agent puts its question. It starts at a paragraph or a word, if one is near. */
export function endOf(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const end = text.slice(1 - maxCharacters).replace(/^[\udc00-\udfff]/, "");
  const firstHalf = end.slice(0, maxCharacters / 2);
  const start = [/\n\n/, /[.!?。]\s/, /\s/].map((gap) => gap.exec(firstHalf)).find(Boolean);
  return `…${end.slice(start ? start.index + start[0].length : 0).trimStart()}`;
}

/** What every role may read of a reply: no more than the session's screen shows, and no file's name. */
export function abridge({ text, changes }: ReplyDetail): ReplyDetail {
  const end = endOf(text, REPLY_END_CHARACTERS);
  return { text: end, changes: null, abridged: end !== text || changes !== null };
}
