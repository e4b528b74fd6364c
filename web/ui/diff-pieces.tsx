import { type Accessor, createMemo, createSignal, Index, type JSX, onCleanup, onMount, Show } from "solid-js";
import type { Row } from "./diff-rows.ts";

const ROW_HEIGHT_REM = 1.25;

interface PiecesProps {
  rows: Row[];
  /** Rows in each piece. */
  size: number;
  /** How many pieces are drawn without waiting to be scrolled to. */
  atOnce: number;
  children(rows: Accessor<Row[]>, near: Accessor<boolean>, at: number): JSX.Element;
}

/** Cuts rows into pieces. Each only holds its place until it, or one next to it, comes into view. */
export function Pieces(props: PiecesProps): JSX.Element {
  const pieces = createMemo(() => {
    const { rows, size } = props;
    return Array.from({ length: Math.ceil(rows.length / size) }, (_, at) =>
      rows.slice(at * size, (at + 1) * size),
    );
  });
  const [reached, setReached] = createSignal(new Set<number>());
  const observer = new IntersectionObserver((entries) => {
    const seen = entries.filter(({ isIntersecting }) => isIntersecting);
    const indexes = seen.map(({ target }) => Number((target as HTMLElement).dataset.piece));
    if (seen.length) setReached((all) => new Set([...all, ...indexes.flatMap((at) => [at - 1, at, at + 1])]));
  });
  onCleanup(() => observer.disconnect());
  return (
    <Index each={pieces()}>
      {(rows, at) => {
        const near = createMemo(() => reached().has(at));
        return (
          <div
            data-piece={at}
            style={{ "min-height": `${rows().length * ROW_HEIGHT_REM}rem` }}
            ref={(piece) => onMount(() => observer.observe(piece))}
          >
            <Show when={at < props.atOnce || near()}>{props.children(rows, near, at)}</Show>
          </div>
        );
      }}
    </Index>
  );
}
