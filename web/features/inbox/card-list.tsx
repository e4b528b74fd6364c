import { createComputed, createEffect, createSignal, For, type JSX, Show } from "solid-js";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import { Card } from "./card.tsx";
import { followItem } from "./follow-item.ts";

/** A card that has ended keeps its place until it has told its outcome. */
export function CardList(props: { items: LiveItem[]; fallback?: JSX.Element }): JSX.Element {
  const [ids, setIds] = createSignal<string[]>([]);
  const replies = new Set<string>();
  // A new card joins at the end of its own kind, so that it moves no request that a thumb is over.
  createComputed(() => {
    for (const { id, kind } of props.items) if (kind === "reply") replies.add(id);
    setIds((shown) =>
      [...new Set([...shown, ...props.items.map(({ id }) => id)])].sort(
        (a, b) => Number(replies.has(a)) - Number(replies.has(b)),
      ),
    );
  });
  return (
    <For each={ids()} fallback={props.fallback}>
      {(id) => {
        const { item, missing, ...actions } = followItem(id);
        const remove = (): void => void setIds((shown) => shown.filter((one) => one !== id));
        createEffect(() => missing() && remove());
        return <Show when={item()}>{(known) => <Card item={known()} {...actions} onDone={remove} />}</Show>;
      }}
    </For>
  );
}
