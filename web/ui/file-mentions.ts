export interface FileMention {
  path: string;
  line?: number;
}

const WORD = /([^\s()<>"'`,;*]+)/;
// A particle may follow, as in Korean. Digits after the line are a column, or the end of a range.
const MENTION =
  /^([\p{L}\p{M}\p{N}_@+.[\]/-]*\.[a-z][a-z\d]{0,9})(?:(?::|#L)(\d{1,7})(?:[:-]L?\d+)?)?(?![\w/]|[.:]\S)/iu;
/** Without a folder or a line, only its ending tells `main.ts` from `console.log`. */
const SOURCE_FILE =
  /.\.([cm]?[jt]sx?|json|md|s?css|html|vue|svelte|py|rb|go|rs|java|kt|swift|[ch]|cpp|cs|php|sh|sql|ya?ml|toml|txt)$/;
const MAX_WORD_CHARACTERS = 1024;

/** The file that a word starts by naming, and how much of the word that takes. */
function readWord(word: string, isCode: boolean): (FileMention & { length: number }) | undefined {
  const [whole, path, line] = (word.length <= MAX_WORD_CHARACTERS && MENTION.exec(word)) || [];
  if (!whole || !path || path.startsWith("//")) return undefined;
  const isFile = path.includes("/") || (SOURCE_FILE.test(path) && (isCode || line));
  return isFile ? { path, line: Number(line) || undefined, length: whole.length } : undefined;
}

/** For code or a link's target that is a path and nothing else. */
export function asFileMention(code: string): FileMention | undefined {
  const found = readWord(code, true);
  return found?.length === code.length ? { path: found.path, line: found.line } : undefined;
}

/** All of a text in pieces, of which some name a file. */
export function splitAtFileMentions(text: string): { text: string; file?: FileMention }[] {
  const pieces: { text: string; file?: FileMention }[] = [];
  let plain = "";
  for (const word of text.split(WORD)) {
    const found = readWord(word, false);
    if (found) {
      const { length, ...file } = found;
      pieces.push({ text: plain }, { text: word.slice(0, length), file });
      plain = word.slice(length);
    } else plain += word;
  }
  return [...pieces, { text: plain }].filter((piece) => piece.text);
}
