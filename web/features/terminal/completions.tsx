import "./steering.css";
import { createEffect, createMemo, createSignal, For, type JSX, on, onCleanup, Show } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Completion } from "../../../shared/sessions/steering/contract.ts";
import { wordBeingCompleted } from "../../../shared/sessions/steering/word.ts";
import { api } from "../../client/client.ts";
import { isComposing } from "../../ui/events.ts";
import { keepFocus } from "./keyboard.ts";
import type { PromptField } from "./prompt-box.tsx";

/** Shorter than a pause for thought, and longer than the gap between keys. */
const TYPING_PAUSE_MS = 120;

/** Offers commands for a `/` and files for an `@`. A tap or Tab takes one; Enter only after an arrow key. */
export function Completions(props: { sessionId: string; field: PromptField }): JSX.Element {
  const { field } = props;
  const word = createMemo(() => wordBeingCompleted(field.text().slice(0, field.caret())));
  const [found, setFound] = createSignal<Completion[]>([]);
  const [picked, setPicked] = createSignal<number>();
  let list: HTMLDivElement | undefined;

  createEffect(
    on(word, (typed, before) => {
      setPicked();
      if (typed?.[0] !== before?.[0]) setFound([]);
      if (!typed) return;
      let isCurrent = true;
      const timer = setTimeout(async () => {
        const call = { params: { id: props.sessionId }, query: { word: typed } };
        const reply = await api("GET /api/sessions/:id/completions", call).catch(() => undefined);
        if (isCurrent) setFound(reply?.completions ?? []);
      }, TYPING_PAUSE_MS);
      onCleanup(() => {
        isCurrent = false;
        clearTimeout(timer);
      });
    }),
  );

  function take(completion: Completion | undefined): void {
    const typed = word();
    if (completion && typed) field.replace(field.caret() - typed.length, field.caret(), completion.text);
  }

  field.onKeyDown((event) => {
    const { length } = found();
    if (!length || isComposing(event) || event.shiftKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = ((picked() ?? (step > 0 ? -1 : 0)) + step + length) % length;
      setPicked(next);
      list?.children[next]?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Tab" || (event.key === "Enter" && picked() !== undefined)) {
      take(found()[picked() ?? 0]);
    } else if (event.key === "Escape") setFound([]);
    else return;
    event.preventDefault();
  });

  return (
    <Show when={found().length > 0}>
      <div ref={list} class="completions" role="listbox" aria-label="Completions">
        <For each={found()}>
          {(completion, at) => (
            <button
              type="button"
              role="option"
              aria-selected={at() === picked()}
              onMouseDown={keepFocus}
              onClick={() => take(completion)}
            >
              <span class="truncate">{visibleText(completion.label)}</span>
              <small class="truncate">{visibleText(completion.description)}</small>
            </button>
          )}
        </For>
      </div>
    </Show>
  );
}
