import { createEffect, createSignal, onCleanup } from "solid-js";

/** A tile's best width, for a height of 1. */
const TILE_SHAPE = 1.4;

/** Narrower than this, a state and its age no longer share a line. */
const MIN_TILE_WIDTH_PX = 150;

/** The number of columns that makes `count` tiles largest in a box. */
function bestColumns(count: number, width: number, height: number): number {
  const size = (columns: number): number =>
    Math.min(width / columns / TILE_SHAPE, height / Math.ceil(count / columns));
  const most = Math.max(1, Math.min(count, Math.floor(width / MIN_TILE_WIDTH_PX)));
  return Array.from({ length: most }, (_, at) => at + 1).reduce((best, next) =>
    size(next) > size(best) ? next : best,
  );
}

/** Keeps the wall's `--across` right for its size and its number of tiles. */
export function fitTiles(wall: HTMLElement, count: () => number): void {
  const [box, setBox] = createSignal({ width: 0, height: 0 });
  const observer = new ResizeObserver(() => setBox({ width: wall.clientWidth, height: wall.clientHeight }));
  observer.observe(wall);
  onCleanup(() => observer.disconnect());
  createEffect(() =>
    wall.style.setProperty("--across", `${bestColumns(count(), box().width, box().height)}`),
  );
}
