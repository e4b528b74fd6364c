import fuzzysort from "fuzzysort";
import Search from "lucide-solid/icons/search";
import { createEffect, createMemo, createSignal, For, type JSX, onMount, Show } from "solid-js";
import { isComposing } from "../../ui/events.ts";
import { showModal } from "../../ui/modal.ts";
import type { Closable } from "./overlay.tsx";

/** Far longer than a title. A pasted page would only make the search slow. */
const MAX_QUERY_CHARACTERS = 200;

export interface Entry {
  label: string;
  /** Shown after the label, and searched too. */
  detail?: string;
  /** Drawn at the end of the row. */
  aside?(): JSX.Element;
  run(): void;
}

interface PickerProps extends Closable {
  title: string;
  entries: Entry[];
}

/** A list that is narrowed by typing, with any letters left out. */
export function Picker(props: PickerProps): JSX.Element {
  // Read once: a row that moved under the selection would be picked by mistake.
  const entries = props.entries;
  const [query, setQuery] = createSignal("");
  const [selected, setSelected] = createSignal(0);
  const found = createMemo(() => {
    const words = query().normalize().trim();
    if (!words) return entries;
    const keys = [({ label }: Entry) => label.normalize(), ({ detail }: Entry) => detail?.normalize()];
    return fuzzysort.go(words, entries, { keys, limit: 0, threshold: 0 }).map(({ obj }) => obj);
  });
  let dialog!: HTMLDialogElement;
  onMount(() => showModal(dialog));
  createEffect(() => dialog.querySelector(`#entry-${selected()}`)?.scrollIntoView({ block: "nearest" }));

  function choose(entry: Entry | undefined): void {
    if (!entry) return;
    dialog.close();
    entry.run();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (by === undefined || isComposing(event)) return;
    event.preventDefault();
    if (by) setSelected((selected() + by + found().length) % (found().length || 1));
    else choose(found()[selected()]);
  }

  return (
    <dialog
      ref={dialog}
      class="picker"
      aria-label={props.title}
      onClose={() => props.onClose()}
      onPointerUp={({ target }) => target === dialog && dialog.close()}
    >
      <label>
        <Search />
        <input
          role="combobox"
          aria-label={props.title}
          aria-controls="entries"
          aria-expanded={found().length > 0}
          aria-activedescendant={found().length ? `entry-${selected()}` : undefined}
          placeholder={props.title}
          autocomplete="off"
          autocapitalize="none"
          spellcheck={false}
          maxLength={MAX_QUERY_CHARACTERS}
          onInput={({ currentTarget }) => {
            setQuery(currentTarget.value);
            setSelected(0);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      <Show when={found().length} fallback={<p role="status">Nothing matches.</p>}>
        <div id="entries" role="listbox" aria-label="Matches">
          <For each={found()}>
            {(entry, at) => (
              <button
                type="button"
                id={`entry-${at()}`}
                role="option"
                tabindex={-1}
                aria-selected={at() === selected()}
                onClick={() => choose(entry)}
              >
                <span class="truncate">
                  {entry.label} <span class="muted">{entry.detail}</span>
                </span>
                {entry.aside?.()}
              </button>
            )}
          </For>
        </div>
      </Show>
    </dialog>
  );
}
