import type { Terminal } from "@xterm/xterm";
import { onEvent } from "../../ui/events.ts";
import { gridOf, type Screen } from "./xterm.ts";

export interface Point {
  clientX: number;
  clientY: number;
}

const LEFT = 0;
const DRAG = 32;
const WHEEL_UP = 64;
const WHEEL_DOWN = 65;

/** Programs scroll a few rows for each report. */
const ROWS_PER_REPORT = 2;

/** In SGR form, the one that tmux asks for. */
function report(term: Terminal, button: number, { clientX, clientY }: Point, final = "M"): void {
  const { left, top, width, height } = gridOf(term);
  const cell = (share: number, count: number): number =>
    Math.min(count, Math.max(1, Math.ceil(share * count)));
  const column = cell((clientX - left) / width, term.cols);
  const row = cell((clientY - top) / height, term.rows);
  term.input(`\x1b[<${button};${column};${row}${final}`, false);
}

/** Turns pixels of scrolling, down being positive, into wheel reports or a look at the history. */
export function createScroller(
  { term, wantsMouse }: Screen,
  openHistory: () => void,
): (pixels: number, at: Point) => void {
  let unspent = 0;
  return (pixels, at) => {
    const stride = (ROWS_PER_REPORT * gridOf(term).height) / term.rows;
    unspent = Math.sign(unspent) === Math.sign(pixels) ? unspent + pixels : pixels;
    const count = Math.floor(Math.abs(unspent) / stride);
    unspent %= stride;
    if (wantsMouse())
      for (let done = 0; done < count; done++) report(term, pixels < 0 ? WHEEL_UP : WHEEL_DOWN, at);
    else if (count && pixels < 0) openHistory();
  };
}

/** A drag selects and copies, a link opens, and the wheel, other clicks and Alt-drags go to the program. */
export function handleMouse(
  screen: Screen,
  host: HTMLElement,
  actions: { openHistory(): void; copy(text: string): void },
): void {
  const { term, wantsMouse, overLink } = screen;
  const scroll = createScroller(screen, actions.openHistory);
  let pressed: "selecting" | "dragging" | undefined;

  dropStaleSelections(term, () => pressed === "selecting");
  term.attachCustomWheelEventHandler((event) => {
    if (event.ctrlKey) return false;
    event.preventDefault();
    scroll(event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 16, event);
    return false;
  });
  onEvent<MouseEvent>(host, "mousedown", (event) => {
    if (event.button !== 0) return;
    pressed = event.altKey && wantsMouse() ? "dragging" : "selecting";
    if (pressed === "selecting") return;
    event.stopPropagation();
    report(term, LEFT, event);
  });
  onEvent<MouseEvent>(window, "mousemove", (event) => pressed === "dragging" && report(term, DRAG, event));
  onEvent<MouseEvent>(window, "mouseup", (event) => {
    if (pressed === "dragging") {
      report(term, LEFT, event, "m");
      term.focus();
    } else if (pressed && term.hasSelection()) actions.copy(term.getSelection());
    else if (pressed && wantsMouse() && !overLink())
      for (const final of "Mm") report(term, LEFT, event, final);
    pressed = undefined;
  });
}

/** A selection marks cells, and tmux draws new text into them. It ends when its text has gone. */
function dropStaleSelections(term: Terminal, isSelecting: () => boolean): void {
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
