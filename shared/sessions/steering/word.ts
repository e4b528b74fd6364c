import { MAX_COMPLETED_CHARACTERS } from "./limits.ts";

const COMMAND = /^\/[^\s/]*$/;
const MENTION = /(?<=^|\s)@(?:"[^"\n]*|[^"\s]*)$/;

/** The command or the mention of a file that a text ends in. A command counts only at the very start. */
export function wordBeingCompleted(text: string): string | undefined {
  const word = (COMMAND.exec(text) ?? MENTION.exec(text))?.[0];
  return word && word.length <= MAX_COMPLETED_CHARACTERS ? word : undefined;
}
