import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import { createComputed, createMemo, createSignal, type JSX, on, Show } from "solid-js";
import { pendingItems } from "../../client/pending-items.ts";
import { member } from "../../client/store.ts";
import { CardList } from "../../features/inbox/card-list.tsx";
import { heldItem } from "./focus.ts";
import { Hint } from "./hint.tsx";

/** What a session waits on. It can be folded away, to read what is behind it. */
export function SessionCards(props: { sessionId: string; startsFolded: boolean }): JSX.Element {
  // A session that takes prompts already shows its reply, above a box to answer in.
  const showsReply = (): boolean => Boolean(member("sessions", props.sessionId)?.takesPrompts);
  const items = createMemo(() =>
    pendingItems().filter(
      ({ sessionId, kind }) => sessionId === props.sessionId && !(kind === "reply" && showsReply()),
    ),
  );
  const [folded, setFolded] = createSignal(false);
  const newest = createMemo(() => items().at(-1)?.id);
  const startsFolded = createMemo(() => props.startsFolded);
  createComputed(on([newest, heldItem, startsFolded], () => setFolded(startsFolded() && !heldItem())));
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
