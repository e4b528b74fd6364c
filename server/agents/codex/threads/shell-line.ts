/** The model can name any program as its shell. Only these are known to do what their script says. */
export const SYSTEM_SHELL = /^((\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/)(ba|z|da)?sh$/;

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

/** The script of `/bin/zsh -lc '…'`, which is what the model wrote. Any other command stays whole. */
export function scriptOf(command: string): string {
  const [shell = "", flags = "", script, ...more] = wordsOf(command) ?? [];
  return SYSTEM_SHELL.test(shell) && /^-l?c$/.test(flags) && script && !more.length ? script : command;
}
