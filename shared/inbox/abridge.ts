// Apart from the schemas, so that the page does not load their library.
import { REPLY_END_CHARACTERS } from "./limits.ts";
import type { ReplyDetail } from "./reply.ts";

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
