import "./diff.css";
import { createMemo, type JSX, Show } from "solid-js";
import type { Hunk } from "../../shared/platform/contract.ts";
import { Block, type Reviewing } from "./diff-block.tsx";
import { Pieces } from "./diff-pieces.tsx";
import { countLines, rowsOf } from "./diff-rows.ts";
import { Visible } from "./visible.tsx";

/** A block is drawn within a frame. Blocks come in sections, so that a huge diff has few placeholders. */
const BLOCK_ROWS = 25;
const SECTION_BLOCKS = 16;

interface DiffProps {
  path: string;
  hunks: Hunk[];
}

/** A diff's rows alone, for a caller that has its own heading. */
export function DiffLines(props: DiffProps & { reviewing?: Reviewing }): JSX.Element {
  const rows = createMemo(() => props.hunks.flatMap(rowsOf));
  const digits = (): number => {
    const { oldStart = 0, newStart = 0, lines = [] } = props.hunks.at(-1) ?? {};
    return String(Math.max(oldStart, newStart) + lines.length).length;
  };
  // A card's first section is whole from the start. Beside a terminal, less is drawn at once.
  const firstBlocks = props.reviewing ? 1 : SECTION_BLOCKS;
  return (
    <div class="diff-lines" style={{ "--digits": digits() }}>
      <Pieces rows={rows()} size={BLOCK_ROWS * SECTION_BLOCKS} atOnce={1}>
        {(section, _, at) => (
          <Pieces rows={section()} size={BLOCK_ROWS} atOnce={at === 0 ? firstBlocks : 0}>
            {(block, near) => (
              <Block path={props.path} rows={block()} styled={near()} reviewing={props.reviewing} />
            )}
          </Pieces>
        )}
      </Pieces>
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
