import { oneLine } from "../platform/visible-text.ts";
import { MAX_QUOTED_CHARACTERS } from "./limits.ts";
import type { Check } from "./model.ts";

export interface LineComment {
  path: string;
  line: number;
  /** The line is one that the change removes, so `line` counts in the old file. */
  removed: boolean;
  quote: string;
  text: string;
}

const MAX_NAME_CHARACTERS = 300;

/** Names and quoted lines are the repository's text, so each is kept to one short, visible line. */
function brief(text: string, maxCharacters: number): string {
  // Spelling out hidden characters makes it longer again.
  return oneLine(oneLine(text, maxCharacters), maxCharacters);
}

export function reviewPrompt(comments: LineComment[]): string {
  const parts = comments.map(({ path, line, removed, quote, text }) =>
    [
      `${brief(path, MAX_NAME_CHARACTERS)}:${line}${removed ? " (a removed line)" : ""}`,
      `> ${brief(quote, MAX_QUOTED_CHARACTERS)}`,
      text.replace(/[^\P{Cc}\t\n]/gu, "").trim(),
    ].join("\n"),
  );
  return ["Address these review comments. Paths are from the repository's root.", ...parts].join("\n\n");
}

/** Whoever reports a check chooses its name, so that is quoted. */
export function failedCheckPrompt(pullRequest: number, { name, url }: Check): string {
  return [
    `The check ${JSON.stringify(brief(name, MAX_NAME_CHARACTERS))} failed on pull request #${pullRequest}.`,
    ...(url ? [`Details: ${brief(url, MAX_NAME_CHARACTERS)}`] : []),
    "Read its log (`gh pr checks`, `gh run view --log-failed`), find the cause and fix it.",
  ].join("\n");
}
