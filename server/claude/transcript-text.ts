import { stripVTControlCharacters } from "node:util";

/**
 * Drops what is harmless and would be marked as a hidden character: colours, the CR of a line's end,
 * and the marks inside an emoji. Never for a call's input, which is shown exactly.
 */
export function readable(text: string): string {
  return stripVTControlCharacters(text).replace(
    /\r(?=\n)|(?<=\p{Emoji}\ufe0f?)(?:\ufe0f|\u200d(?=\p{Emoji}))/gu,
    "",
  );
}
