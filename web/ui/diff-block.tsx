import { createEffect, createMemo, createSignal, type JSX, onCleanup, Show } from "solid-js";
import { piecesOf, type Row, type Span } from "./diff-rows.ts";
import { Visible } from "./visible.tsx";

/** What the repo panel adds to a diff. A card has none of it. */
export interface Reviewing {
  onPick(row: Row): void;
  below(row: Row): JSX.Element;
}

// Laying out a minified bundle's one line would freeze the page.
const FOLD_CHARACTERS = 5000;

// The parsers are far larger than a card's own code. Until the service worker holds them, the card goes first.
const DOWNLOAD_DELAY_MS = 2000;
let turn: Promise<unknown> | undefined;

async function loadColours(): Promise<typeof import("./diff-colours.ts")> {
  turn ??= new Promise((done) =>
    setTimeout(done, navigator.serviceWorker?.controller ? 0 : DOWNLOAD_DELAY_MS),
  );
  await turn;
  return import("./diff-colours.ts");
}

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

export function Block(props: BlockProps): JSX.Element {
  // A diff that grows, or changes elsewhere, leaves this block as it is drawn.
  const steady = createMemo(() => props.rows, undefined, {
    equals: (a, b) => JSON.stringify(a) === JSON.stringify(b),
  });
  const [words, setWords] = createSignal<Map<Row, Span[]>>();
  const [colours, setColours] = createSignal<Map<Row, Span[]>>();
  createEffect(() => {
    const { path, styled } = props;
    const rows = steady();
    let current = true;
    onCleanup(() => {
      current = false;
    });
    async function style(): Promise<void> {
      const { changedWords } = await import("./diff-words.ts");
      if (current) setWords(new Map(rows.map((row) => [row, changedWords(row)])));
      const { colourRows } = await loadColours();
      const found = await colourRows(path, current ? rows : []);
      if (current) setColours(found);
    }
    // Without them the diff is still whole.
    if (styled) style().catch(() => {});
  });
  const spansOf = (row: Row): Span[] => [...(colours()?.get(row) ?? []), ...(words()?.get(row) ?? [])];
  return (
    <>
      {steady().map((row) =>
        row.sign === "@" ? (
          <p class="diff-head">{row.text}</p>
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
