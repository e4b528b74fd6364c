import ChevronRight from "lucide-solid/icons/chevron-right";
import { createSignal, type JSX, type ParentProps, Show } from "solid-js";

/** A row that opens. What it holds is made, and so loaded, only then. */
export function Fold(props: ParentProps<{ summary: JSX.Element }>): JSX.Element {
  const [open, setOpen] = createSignal(false);
  return (
    <details class="loop-fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <div>{props.summary}</div>
        <ChevronRight />
      </summary>
      <Show when={open()}>
        <div class="stack">{props.children}</div>
      </Show>
    </details>
  );
}
