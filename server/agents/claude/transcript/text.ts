import { withoutPasteTags } from "../screen/prompt-text.ts";

export function tagged(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? "" : text.slice(start + tag.length + 2, end);
}

/** What a person typed, from Claude Code's record of it. */
export function typedText(record: string): string {
  if (/^\s*<command-(name|message)>/.test(record)) {
    return `${tagged(record, "command-name")} ${tagged(record, "command-args")}`;
  }
  return /^\s*<bash-input>/.test(record) ? `! ${tagged(record, "bash-input")}` : withoutPasteTags(record);
}

/** Claude Code also submits prompts of its own, and wraps those in a tag. */
export function typedByPerson(prompt: string | null): string | null {
  return prompt?.trim() && !/^\s*<[a-z]+(-[a-z]+)+>/.test(prompt) ? withoutPasteTags(prompt) : null;
}
