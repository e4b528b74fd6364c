import { createComputed, createEffect, createSignal, For, type JSX, Show } from "solid-js";
import type { Item } from "../../shared/inbox/contract.ts";
import { Card } from "./card.tsx";
import { followItem } from "./follow-item.ts";

/** New cards join at the end, and one that has ended keeps its place until it has told its outcome. */
export function CardList(props: { items: Item[]; fallback?: JSX.Element }): JSX.Element {
  const [ids, setIds] = createSignal<string[]>([]);
  createComputed(() => setIds((shown) => [...new Set([...shown, ...props.items.map(({ id }) => id)])]));
  return (
    <For each={ids()} fallback={props.fallback}>
      {(id) => {
        const { item, missing, answer } = followItem(id);
        const remove = (): void => void setIds((shown) => shown.filter((one) => one !== id));
        createEffect(() => missing() && remove());
        return (
          <Show when={item()}>{(known) => <Card item={known()} answer={answer} onDone={remove} />}</Show>
        );
      }}
    </For>
  );
}
