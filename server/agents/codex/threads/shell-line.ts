/** The model can name any program as its shell. Only these are known to do what their script says. */
const SYSTEM_SHELL = /^((\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/)(ba|z|da)?sh$/;

const PIECE = /'([^']*)'|"((?:[^"\\]|\\.)*)"|([^\s'"\\$`;&|<>()*?]+)|( )/sy;

/** Undoes the quoting with which Codex joins a command's words. Undefined for any other text. */
function wordsOf(line: string): string[] | undefined {
  const words = [""];
  for (PIECE.lastIndex = 0; PIECE.lastIndex < line.length; ) {
    const [piece, single, double, plain, space] = PIECE.exec(line) ?? [];
    if (piece === undefined) return undefined;
    if (space) words.push("");
    else words[words.length - 1] += single ?? plain ?? double?.replace(/\\([$`"\\])/g, "$1") ?? "";
  }
  return words;
}

/** The script of `/bin/zsh -lc '…'`, which is what the model wrote. Undefined for any other command. */
export function scriptIn([shell = "", flags = "", script, ...more]: string[]): string | undefined {
  return SYSTEM_SHELL.test(shell) && /^-l?c$/.test(flags) && !more.length ? script : undefined;
}

/** The same for a command that Codex has joined into one line. Any other stays whole. */
export const scriptOf = (command: string): string => scriptIn(wordsOf(command) ?? []) || command;

/** The text of `write_stdin --session-id 7 '…'`, which is how Codex shows input for a running command. */
export function typedIn(command: string): string | undefined {
  const words = wordsOf(command);
  return words?.length === 4 && words[0] === "write_stdin" ? words[3] : undefined;
}
