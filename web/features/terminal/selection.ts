import type { Terminal } from "@xterm/xterm";

/** A selection marks cells, and tmux draws new text into them. It ends when its text has gone. */
export function dropStaleSelections(term: Terminal, isSelecting: () => boolean): void {
  let selected = "";
  // After `clearSelection`, the DOM renderer paints the old selection again at the next resize.
  const drop = (): void => term.select(0, 0, 0);
  term.onSelectionChange(() => {
    const hadOne = selected !== "";
    selected = term.getSelection();
    if (hadOne && !selected && !isSelecting()) drop();
  });
  term.onWriteParsed(() => selected && !isSelecting() && term.getSelection() !== selected && drop());
}
