/** The terminal, the editor and the desktop app. Any other, such as `sdk-py`, is a program's. */
const WITH_A_PERSON = ["cli", "claude-vscode", "claude-desktop"];

export function isHeadless(entrypoint: string | undefined): boolean {
  return Boolean(entrypoint && !WITH_A_PERSON.includes(entrypoint));
}
