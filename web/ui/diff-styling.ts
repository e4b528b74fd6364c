import { type Accessor, createEffect, createSignal, onCleanup } from "solid-js";
import { painted } from "./after-paint.ts";
import type { Row, Span } from "./diff-rows.ts";
import { sleep } from "./events.ts";
import { typingPause } from "./typing-pause.ts";

// The parsers are far larger than a card's own code. Until the service worker holds them, the card goes first.
const DOWNLOAD_DELAY_MS = 2000;

let colouring: Promise<typeof import("./diff-colours.ts")> | undefined;
let lastInLine = Promise.resolve();

function loadColouring(): NonNullable<typeof colouring> {
  const delayMs = navigator.serviceWorker?.controller ? 0 : DOWNLOAD_DELAY_MS;
  colouring ??= sleep(delayMs).then(() => import("./diff-colours.ts"));
  return colouring;
}

/** Blocks are styled one by one with a paint after each, so that keys typed into a terminal get through in between. */
function waitInLine(): Promise<void> {
  lastInLine = lastInLine.then(painted).then(typingPause);
  return lastInLine;
}

/** Word marks and syntax colours for some rows. They come later, and the diff is whole without them. */
export function createStyling(path: Accessor<string>, wanted: Accessor<Row[]>): (row: Row) => Span[] {
  const [spans, setSpans] = createSignal<Map<Row, Span[]>>();
  createEffect(() => {
    const [name, rows] = [path(), wanted()];
    let current = true;
    onCleanup(() => {
      current = false;
    });
    async function style(): Promise<void> {
      const { changedWords } = await import("./diff-words.ts");
      await waitInLine();
      if (!current) return;
      const words = new Map(rows.map((row) => [row, changedWords(row)]));
      // Marks are shown alone only if colours keep them waiting.
      const waiting = setTimeout(() => current && setSpans(words));
      const colours = await (await loadColouring()).colourRows(name, rows);
      clearTimeout(waiting);
      if (current)
        setSpans(new Map([...words].map(([row, marks]) => [row, [...(colours.get(row) ?? []), ...marks]])));
    }
    if (rows.length) style().catch(() => {});
  });
  return (row) => spans()?.get(row) ?? [];
}
