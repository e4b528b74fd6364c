/** Some fifty pages. Longer text is better attached as a file. Past it: 400. */
export const MAX_PROMPT_CHARACTERS = 200_000;

/** How long a prompt's id is remembered, so that a retry does not send it again. */
export const PROMPT_REMEMBERED_MS = 7 * 24 * 60 * 60_000;
