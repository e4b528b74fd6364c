// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are escape sequences
const SGR = /\x1b\[([\d;:]*)m/g;
const LINK_OR_SHIFT = /\x1b\]8;[^\x1b]*\x1b\\|[\x0e\x0f]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are escape sequences

/** One attribute: a colour with its arguments, or a lone code. */
const ATTRIBUTE = /[345]8;5;\d+|[345]8;2;\d+;\d+;\d+|[\d:]+/g;

/** Which of a cell's attributes a code sets. */
function slotOf(attribute: string): string {
  const code = Number.parseInt(attribute, 10);
  if ((code >= 30 && code <= 39) || (code >= 90 && code <= 97)) return "foreground";
  if ((code >= 40 && code <= 49) || (code >= 100 && code <= 107)) return "background";
  return code === 59 ? "58" : String(code);
}

/** tmux carries colours over from one captured row to the next. These rows each stand alone. */
export function standaloneRows(capture: string): string[] {
  const inForce = new Map<string, string>();
  return capture
    .replace(LINK_OR_SHIFT, "")
    .split("\n")
    .map((row) => {
      const carried = inForce.size ? `\x1b[${[...inForce.values()].join(";")}m` : "";
      for (const [, codes] of row.matchAll(SGR)) {
        for (const attribute of codes?.match(ATTRIBUTE) ?? ["0"]) {
          if (attribute === "0") inForce.clear();
          else if (/^[345]9$/.test(attribute)) inForce.delete(slotOf(attribute));
          else inForce.set(slotOf(attribute), attribute);
        }
      }
      return row && carried + row;
    });
}
