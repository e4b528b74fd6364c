import { createMemo, createSignal, type JSX, Show } from "solid-js";
import { piecesOf, type Row, type Span } from "./diff-rows.ts";
import { createStyling } from "./diff-styling.ts";
import { Visible } from "./visible.tsx";

/** What the repo panel adds to a diff. A card has none of it. */
export interface Reviewing {
  onPick(row: Row): void;
  below(row: Row): JSX.Element;
}

// Laying out a minified bundle's one line would freeze the page.
const FOLD_CHARACTERS = 5000;

function Styled(props: { text: string; spans: Span[] }): JSX.Element {
  return (
    <>
      {piecesOf(props.text, props.spans).map(({ text, names }) => (
        <span class={names}>
          <Visible text={text} />
        </span>
      ))}
    </>
  );
}

function Line(props: { row: Row; spans: Span[]; reviewing?: Reviewing }): JSX.Element {
  const { sign, number, text, carriageReturn } = props.row;
  const [folded, setFolded] = createSignal(Boolean(props.reviewing) && text.length > FOLD_CHARACTERS);
  const pickable = props.reviewing && number !== undefined;
  function pick({ target }: MouseEvent): void {
    const isSelecting = !getSelection()?.isCollapsed && !(target instanceof HTMLButtonElement);
    if (pickable && !isSelecting) props.reviewing?.onPick(props.row);
  }
  function unfold(event: MouseEvent): void {
    event.stopPropagation();
    setFolded(false);
  }
  return (
    // biome-ignore lint/a11y: the whole row is the target for a finger, and its button for the keyboard
    <div class="diff-row" data-sign={sign} onClick={pick}>
      {pickable ? (
        <button
          type="button"
          tabindex={-1}
          aria-label={`Comment on ${sign === "-" ? "old " : ""}line ${number}`}
        >
          {number}
        </button>
      ) : (
        <span aria-hidden="true">{number}</span>
      )}
      <span>{sign}</span>
      <span class="literal">
        <Styled text={folded() ? text.slice(0, FOLD_CHARACTERS) : text} spans={props.spans} />
        <Show when={folded()}>
          <button type="button" class="button" onClick={unfold}>
            Show {(text.length - FOLD_CHARACTERS).toLocaleString("en")} more characters
          </button>
        </Show>
        {carriageReturn && (
          <abbr class="diff-ending" title="The line ends in a carriage return, U+000D">
            CR
          </abbr>
        )}
      </span>
    </div>
  );
}

interface BlockProps {
  path: string;
  rows: Row[];
  /** Marks and colours are loaded only for rows that someone can see. */
  styled: boolean;
  reviewing?: Reviewing;
}

const linesOf = (rows: Row[]): string => JSON.stringify(rows.map((row) => row.sign === "@" || row));

export function Block(props: BlockProps): JSX.Element {
  // A diff that grows, or changes elsewhere, leaves this block as it is drawn.
  const rows = createMemo(() => props.rows, undefined, { equals: (a, b) => linesOf(a) === linesOf(b) });
  const spansOf = createStyling(
    () => props.path,
    () => (props.styled ? rows() : []),
  );
  return (
    <>
      {rows().map((row, at) =>
        row.sign === "@" ? (
          <p class="diff-head">{props.rows[at]?.text}</p>
        ) : (
          <>
            <Line row={row} spans={spansOf(row)} reviewing={props.reviewing} />
            {props.reviewing?.below(row)}
          </>
        ),
      )}
    </>
  );
}
