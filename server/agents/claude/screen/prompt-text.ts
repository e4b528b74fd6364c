import { AppError } from "../../../../shared/errors.ts";
import { IMAGE_PATH } from "../../image-path.ts";
import type { PromptBox } from "./prompt-box.ts";

/** Text, or a picture. Claude Code attaches an image only when its path is pasted alone. */
export type PromptPart = { text: string; image?: undefined } | { text: string; image: string };

const QUITS = /^(exit|quit|:w?q!?)$/;
const SHELL_COMMAND = /^![\w ./~]/;

/** What Claude Code shows in place of an image, and of a long paste. */
export const IMAGE_LABEL = "[Image #0]";
export const PASTE_LABEL = "[Pasted text #0]";

/** Splits a prompt into the parts that make Claude Code take it as it is. */
export function promptParts(prompt: string, isUpload: (path: string) => boolean): PromptPart[] {
  const whole = prompt.replace(/\r\n?/g, "\n").trimEnd();
  if (!whole) throw new AppError("empty_prompt");
  if (QUITS.test(whole.trim())) throw new AppError("would_quit");
  // Any leading "!" starts shell mode, and "!!! stop" is not meant for a shell.
  let text = whole.startsWith("!") && !SHELL_COMMAND.test(whole) ? " " : "";
  const parts: PromptPart[] = [];
  for (const [at, piece] of whole.split(IMAGE_PATH).entries()) {
    const image = at % 2 ? piece.replace(/\\(.)/g, "$1") : undefined;
    if (image && !SHELL_COMMAND.test(whole) && isUpload(image)) {
      parts.push({ text }, { text: piece, image });
      text = "";
    } else {
      text += piece;
    }
  }
  // After a space, Enter cannot mean a new line (`\`) or a completion (`:tada`, `@src`). It is trimmed again.
  return [...parts, { text: `${text} ` }].filter((part) => part.text);
}

/**
 * Claude Code tells the model that a paste of four lines or 800 characters may not be the person's own
 * words, and attaches any picture whose path is pasted. Neither happens to these pieces.
 */
export function smallPastes(text: string): string[] {
  return text
    .split(/(?<=\.)(?=png|jpe?g|gif|webp)/i)
    .flatMap((run) => run.match(/[^\n]{1,350}\n?|\n/gu) ?? []);
}

/** The text that Claude Code records for these parts. */
export function textOf(parts: PromptPart[]): string {
  return parts.map(({ text, image }) => (image ? IMAGE_LABEL : text)).join("");
}

/** Whether Claude Code may run it by itself. It sends "/tmp/x is full" to the model. */
export function isCommand(text: string): boolean {
  return SHELL_COMMAND.test(text) || /^\s*\/[\w:-]+(\s|$)/.test(text);
}

/** A prompt as the person wrote it, without the tags that Claude Code puts around a long paste. */
export function withoutPasteTags(text: string): string {
  return text.replace(/\n{0,2}<pasted_content id="\w+">\n|\n<\/pasted_content id="\w+">/g, (tag, at) =>
    at && !tag.includes("/") ? "\n" : "",
  );
}

/** Without what Claude Code changes in every prompt: the kind of white space, and invisible characters. */
function essence(text: string): string {
  return text
    .replace(/[\s\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, "")
    .normalize()
    .replace(/\[Image#\d+\]/g, "[Image]");
}

export function isSamePrompt(recorded: string, sent: string): boolean {
  return essence(withoutPasteTags(recorded)) === essence(withoutPasteTags(sent));
}

/** Only what every terminal draws alike. They differ over emoji and combining marks. */
function drawn(text: string): string {
  return essence(text)
    .replace(/\[Pastedtext#\d+(\+\d+lines?)?\]/g, "[Pasted]")
    .replace(/[^\p{L}\p{N}!-~]/gu, "");
}

/** Whether the box holds this text and no other, as far as can be seen. */
export function boxShows(box: PromptBox, text: string): boolean {
  const [shown, expected] = [drawn(box.text), drawn(text)];
  // A label that the top edge cuts in two is not recognised.
  if (box.clipped) return expected.endsWith(shown.replace(/^#?\d*(\+\d+lines?)?\]|^(text|lines?).*?\]/, ""));
  // A command is followed by a hint at its arguments.
  return /^\s*\/\S+\s*$/.test(text) ? shown.startsWith(expected) : shown === expected;
}

/** As `boxShows`, for a recorded prompt that Claude Code has put back, with its long pastes open or not. */
export function boxShowsAgain(box: PromptBox, recorded: string): boolean {
  const folded = recorded.replace(/<pasted_content id="(\w+)">.*?<\/pasted_content id="\1">/gs, PASTE_LABEL);
  return boxShows(box, folded) || boxShows(box, withoutPasteTags(recorded));
}
