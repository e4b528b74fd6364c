import fuzzysort, { type Snapshot } from "fuzzysort";
import {
  createEffect,
  createMemo,
  createSignal,
  createUniqueId,
  For,
  type JSX,
  on,
  type ParentProps,
  Show,
} from "solid-js";
import { MAX_NAMES_BYTES } from "../../../shared/repo/limits.ts";
import { fetchBytes } from "../../client/client.ts";
import { createAction } from "../../ui/action.ts";
import { isComposing } from "../../ui/events.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import { useRepo } from "./context.ts";
import { PathName } from "./parts.tsx";

const SEARCH = { limit: 40, threshold: 0 };

/** Finds a file by a few letters of its path. Its children show while nothing is typed. */
export function QuickOpen(props: ParentProps<{ onOpen(path: string): void }>): JSX.Element {
  const { params } = useRepo();
  const listId = createUniqueId();
  const [typed, setTyped] = createSignal("");
  const [names, setNames] = createSignal<{ paths: Snapshot; cut: boolean }>();
  const [picked, setPicked] = createSignal(0);
  const load = createAction(async () => {
    const bytes = await fetchBytes("GET /api/sessions/:id/names", { params });
    const paths = fuzzysort.snapshot(new TextDecoder().decode(bytes).split("\0").slice(0, -1));
    setNames({ paths, cut: bytes.byteLength >= MAX_NAMES_BYTES });
  });
  const search = createMemo(() => typed().trim());
  const found = createMemo(() =>
    fuzzysort.go(search(), (search() && names()?.paths) || [], SEARCH).map(({ target }) => target),
  );
  createEffect(on(found, () => setPicked(0)));

  function open(path: string | undefined): void {
    if (!path) return;
    setTyped("");
    props.onOpen(path);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Enter") open(found()[picked()]);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !found().length) return;
    event.preventDefault();
    setPicked((picked() + step + found().length) % found().length);
    document.getElementById(`${listId}-${picked()}`)?.scrollIntoView({ block: "nearest" });
  }
  return (
    <>
      <div class="field repo-top">
        <input
          type="text"
          role="combobox"
          aria-label="Find a file"
          aria-expanded={found().length > 0}
          aria-controls={listId}
          aria-activedescendant={found().length ? `${listId}-${picked()}` : undefined}
          placeholder="Find a file"
          autocapitalize="none"
          autocomplete="off"
          autocorrect="off"
          spellcheck={false}
          value={typed()}
          onFocus={() => load.run()}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <ErrorNotice message={load.error()} />
      </div>
      <div class="repo-scroll">
        <div id={listId} role="listbox" aria-label="Matching files" hidden={!found().length}>
          <For each={found()}>
            {(path, at) => (
              <button
                type="button"
                id={`${listId}-${at()}`}
                class="repo-line"
                role="option"
                aria-selected={at() === picked()}
                onClick={() => open(path)}
              >
                <PathName path={path} />
              </button>
            )}
          </For>
        </div>
        <Show when={search() && names() && (!found().length || names()?.cut)}>
          <p class="repo-fact">
            {names()?.cut ? "There are too many files to search them all." : "No file has such a name."}
          </p>
        </Show>
        <div hidden={Boolean(search())}>{props.children}</div>
      </div>
    </>
  );
}
