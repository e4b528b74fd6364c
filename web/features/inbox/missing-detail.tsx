import { createEffect, createMemo, createSignal, type JSX, on, onCleanup, onMount, Show } from "solid-js";
import type { ItemSummary } from "../../../shared/inbox/summary.ts";
import { comebacks } from "../../client/machines.ts";
import { fresh } from "../../client/store.ts";
import { Button } from "../../ui/button.tsx";
import { AnswerButton, Controls } from "./controls.tsx";
import type { FollowedItem } from "./follow-item.ts";

/** Stands in for a card's body, and loads it once the card is in view. Meanwhile it can only be denied. */
export function MissingDetail(props: { item: ItemSummary; load: FollowedItem["loadDetail"] }): JSX.Element {
  const [seen, setSeen] = createSignal(false);
  const [failed, setFailed] = createSignal(false);
  const wanted = createMemo(() => props.item.status === "pending" && seen() && props.item.omitted.hash);
  let note!: HTMLDivElement;

  onMount(() => {
    const observer = new IntersectionObserver(
      (all) => all.some((one) => one.isIntersecting) && setSeen(true),
    );
    observer.observe(note);
    onCleanup(() => observer.disconnect());
  });
  createEffect(on([fresh, comebacks], () => setFailed(false)));
  // A download that the link's loss has cut off would never end, so it starts again with the link.
  createEffect(
    on([wanted, failed, fresh], () => {
      if (!wanted() || failed()) return;
      const loading = new AbortController();
      onCleanup(() => loading.abort());
      props.load(props.item, loading.signal).catch(() => loading.signal.aborted || setFailed(true));
    }),
  );

  return (
    <>
      <div ref={note} class="stack">
        <Show when={props.item.status === "pending"}>
          <Show
            when={failed()}
            fallback={
              <p class="muted">Loading all of it ({Math.ceil(props.item.omitted.bytes / 1024)} KB)…</p>
            }
          >
            <p class="muted">The rest of this card did not load.</p>
            <Button onClick={() => setFailed(false)}>Try again</Button>
          </Show>
        </Show>
      </div>
      <Show when={props.item.kind === "permission"}>
        <Controls>
          <div class="card-buttons">
            <AnswerButton answer={{ decision: "deny" }}>Deny</AnswerButton>
            <AnswerButton answer={{ decision: "allow" }} variant="primary">
              Allow
            </AnswerButton>
          </div>
        </Controls>
      </Show>
    </>
  );
}
