import ChevronRight from "lucide-solid/icons/chevron-right";
import { createSignal, type JSX, type ParentProps, Show } from "solid-js";
import type { FileDiff } from "../../../../shared/sessions/conversation/contract.ts";
import { Diff } from "../../../ui/diff.tsx";

/** Says how much of something was left off. */
export function Cut(props: { count: number; unit?: "characters" | "lines" }): JSX.Element {
  return (
    <Show when={props.count}>
      <small class="cut">
        Cut here: {props.count.toLocaleString()} more {props.unit ?? "characters"} are not shown.
      </small>
    </Show>
  );
}

export function AppliedDiff(props: { of: FileDiff }): JSX.Element {
  return (
    <>
      <Diff path={props.of.path} hunks={props.of.hunks} />
      <Cut count={props.of.cutLines} unit="lines" />
    </>
  );
}

/** One line that opens. What is inside is not built, nor loaded, until then. */
export function Fold(
  props: ParentProps<{ title: string; status?: JSX.Element; open?: boolean }>,
): JSX.Element {
  const [open, setOpen] = createSignal(props.open ?? false);
  return (
    <details class="fold" open={props.open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight />
        <span class="truncate">{props.title}</span>
        {props.status}
      </summary>
      <Show when={open()}>
        <div class="fold-body">{props.children}</div>
      </Show>
    </details>
  );
}
