/** A row of choices with a mark above the current one, as `/effort` shows. */
export interface Slider {
  row: number;
  labels: string[];
  cursor: number;
}

export function readSlider(lines: string[], fromRow: number): Slider | undefined {
  const row = lines.findIndex((line, at) => at > fromRow && /^\s+─*▲─*/.test(line));
  const track = /─*▲─*/.exec(lines[row] ?? "");
  if (!track) return undefined;
  const mark = track.index + track[0].indexOf("▲");
  const words = [...(lines[row + 1] ?? "").matchAll(/\S+/g)].filter(
    ({ index }) => index < track.index + track[0].length,
  );
  const distances = words.map((word) => Math.abs(word.index + word[0].length / 2 - mark));
  return { row, labels: words.map(([label]) => label), cursor: distances.indexOf(Math.min(...distances)) };
}

/** A list such as `/theme`'s has a column for the tick. This moves the tick behind its label, as other lists have it. */
export function withoutTickColumn(lines: string[], cursorRow: number): string[] {
  const column = (lines[cursorRow] ?? "").indexOf("❯") + 2;
  const gutter = (line = ""): string | undefined =>
    /^[\s❯]*$/.test(line.slice(0, column)) ? /^([✔ ]) \S/.exec(line.slice(column))?.[1] : undefined;
  if (!gutter(lines[cursorRow])) return lines;
  let [first, last] = [cursorRow, cursorRow];
  while (gutter(lines[first - 1])) first--;
  while (gutter(lines[last + 1])) last++;
  return lines.map((line, row) =>
    row < first || row > last
      ? line
      : `${line.slice(0, column)}${line.slice(column + 2)} ${gutter(line)}`.trimEnd(),
  );
}

/** Claude Code's word for what Esc does in a dialog, as a button's label. */
export function escapeLabel(footer: string): string | undefined {
  const verb = /\besc to (cancel|close|go back|dismiss)\b/i.exec(footer)?.[1];
  return verb && verb.charAt(0).toUpperCase() + verb.slice(1);
}
