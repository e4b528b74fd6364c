import "./diff.css";
import { createMemo, createSignal, Index, type JSX, onCleanup, onMount, Show } from "solid-js";
import type { Hunk } from "../../shared/inbox/contract.ts";
import { Block, type Reviewing } from "./diff-block.tsx";
import { countLines, type Row, rowsOf } from "./diff-rows.ts";
import { Visible } from "./visible.tsx";

/** Rows are drawn a block at a time: the first blocks at once, and the rest as they are scrolled to. */
const BLOCK_ROWS = 50;
const FIRST_BLOCKS = 5;

interface DiffProps {
  path: string;
  hunks: Hunk[];
}

function blocksOf(hunks: Hunk[]): Row[][] {
  const rows = hunks.flatMap(rowsOf);
  const length = Math.ceil(rows.length / BLOCK_ROWS);
  return Array.from({ length }, (_, at) => rows.slice(at * BLOCK_ROWS, (at + 1) * BLOCK_ROWS));
}

/** A diff's rows alone, for a caller that has its own heading. */
export function DiffLines(props: DiffProps & { reviewing?: Reviewing }): JSX.Element {
  const blocks = createMemo(() => blocksOf(props.hunks));
  const [reached, setReached] = createSignal(new Set<number>());
  const observer = new IntersectionObserver((entries) => {
    const seen = entries.filter(({ isIntersecting }) => isIntersecting);
    const indexes = seen.map(({ target }) => Number((target as HTMLElement).dataset.block));
    if (seen.length) setReached((all) => new Set([...all, ...indexes.flatMap((at) => [at - 1, at, at + 1])]));
  });
  onCleanup(() => observer.disconnect());
  const digits = (): number => {
    const { oldStart = 0, newStart = 0, lines = [] } = props.hunks.at(-1) ?? {};
    return String(Math.max(oldStart, newStart) + lines.length).length;
  };
  return (
    <div class="diff-lines" style={{ "--digits": digits() }}>
      <Index each={blocks()}>
        {(rows, at) => {
          const near = createMemo(() => reached().has(at));
          return (
            <div
              data-block={at}
              style={{ "--rows": rows().length }}
              ref={(block) => onMount(() => observer.observe(block))}
            >
              <Show when={at < FIRST_BLOCKS || near()}>
                <Block path={props.path} rows={rows()} styled={near()} reviewing={props.reviewing} />
              </Show>
            </div>
          );
        }}
      </Index>
    </div>
  );
}

/** Every line of a change to one file. Long lines wrap. */
export function Diff(props: DiffProps): JSX.Element {
  return (
    <figure class="diff">
      <figcaption>
        <span class="literal">
          <Visible text={props.path} />
        </span>
        <span data-tone="good">+{countLines(props.hunks, "+")}</span>
        <span data-tone="bad">−{countLines(props.hunks, "-")}</span>
      </figcaption>
      <Show when={props.hunks.length} fallback={<p class="diff-head">No lines change.</p>}>
        <DiffLines path={props.path} hunks={props.hunks} />
      </Show>
    </figure>
  );
}
