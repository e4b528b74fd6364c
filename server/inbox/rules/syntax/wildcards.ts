/** `*` stands for any characters. */
export function textFits(pattern: string, text: string): boolean {
  if (!pattern.includes("*")) return pattern === text;
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop() ?? "";
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
}

/** `*` stays within a name, and `**` spans folders. Unless `dotted`, neither stands for a leading dot. */
export function namesFit(pattern: string[], names: string[], dotted: boolean): boolean {
  const isOpen = (name: string): boolean => dotted || !name.startsWith(".");
  // Whether the pattern so far takes up this many names. Unlike a regular expression, it tries nothing twice.
  let reached = [true];
  for (const wanted of pattern) {
    const next = [wanted === "**" && reached[0] === true];
    for (const [at, name] of names.entries()) {
      const arrives =
        wanted === "**"
          ? reached[at + 1] || (next[at] && isOpen(name))
          : reached[at] && (isOpen(name) || wanted.startsWith(".")) && textFits(wanted, name);
      next.push(arrives === true);
    }
    if (!next.includes(true)) return false;
    reached = next;
  }
  return reached[names.length] === true;
}
