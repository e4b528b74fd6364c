/** The terminal, the editor and the desktop app. Any other, such as `sdk-py`, is a program's. */
const WITH_A_PERSON = ["cli", "claude-vscode", "claude-desktop"];

/** What a loop's run calls itself to the hook script. Its calls are put to the rules, and it is no session. */
export const LOOP_ENTRYPOINT = "pocketdeck-loop";

export function isHeadless(entrypoint: string | undefined): boolean {
  return Boolean(entrypoint && !WITH_A_PERSON.includes(entrypoint));
}

/** Claude Code's picker leaves out only `claude -p` and the SDKs, and lists any entrypoint that is new. */
export function isLeftOutOfPicker(entrypoint: string | undefined): boolean {
  return entrypoint?.startsWith("sdk-") ?? false;
}
