import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import { createEffect, createMemo, createSignal, type JSX, on, Show } from "solid-js";
import { Hint } from "../deck/hint.tsx";
import { heldItem } from "../deck/waiting.ts";
import { CardList } from "../inbox/card-list.tsx";
import { pendingItems } from "../inbox/pending.ts";

/** What a session waits on. It can be folded away, to read what is behind it. */
export function SessionCards(props: { sessionId: string }): JSX.Element {
  const items = createMemo(() => pendingItems().filter(({ sessionId }) => sessionId === props.sessionId));
  const [folded, setFolded] = createSignal(false);
  const newest = createMemo(() => items().at(-1)?.id);
  createEffect(on([newest, heldItem], () => setFolded(false)));
  return (
    <div class="session-cards">
      <Show when={items().length}>
        <button type="button" aria-expanded={!folded()} onClick={() => setFolded(!folded())}>
          <span>Waiting for you</span>
          <Hint command="nextWaiting" />
          {folded() ? <ChevronUp /> : <ChevronDown />}
        </button>
      </Show>
      <Show when={!folded()}>
        <div class="stack" data-scrolls>
          <CardList items={items()} />
        </div>
      </Show>
    </div>
  );
}
