import { highlightCode } from "@lezer/highlight";
import { MAX_STYLED_CHARACTERS, type Row, type Span } from "./diff-rows.ts";
import { HIGHLIGHTER, loadLanguage } from "./syntax.ts";

/** The lines of each hunk as they read before, and as they read after. */
function passagesOf(rows: Row[]): Row[][] {
  const hunks: Row[][] = [[]];
  for (const row of rows) {
    if (row.sign === "@") hunks.push([]);
    else if (row.number !== undefined && row.text.length <= MAX_STYLED_CHARACTERS) hunks.at(-1)?.push(row);
  }
  return hunks.flatMap((hunk) => ["+", "-"].map((other) => hunk.filter(({ sign }) => sign !== other)));
}

/** Syntax colours for each row. Empty for a language that is not known. */
export async function colourRows(path: string, rows: Row[]): Promise<Map<Row, Span[]>> {
  const language = await loadLanguage(path);
  const colours = new Map<Row, Span[]>();
  if (!language) return colours;
  for (const passage of passagesOf(rows)) {
    const code = passage.map(({ text }) => text).join("\n");
    const lines: Span[][] = [[]];
    let from = 0;
    const onText = (text: string, name: string): void => {
      if (name) lines.at(-1)?.push({ from, to: from + text.length, name });
      from += text.length;
    };
    const onBreak = (): void => {
      lines.push([]);
      from = 0;
    };
    highlightCode(code, language.parser.parse(code), HIGHLIGHTER, onText, onBreak);
    for (const [at, row] of passage.entries()) colours.set(row, lines[at] ?? []);
  }
  return colours;
}
