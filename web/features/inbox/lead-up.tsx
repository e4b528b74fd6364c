import { createSignal, type JSX } from "solid-js";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { Visible } from "../../ui/visible.tsx";

/** What led to a request. Folded, it has two lines from the start, so that loading moves no button. */
export function LeadUp(props: { itemId: string; agent: string }): JSX.Element {
  const [open, setOpen] = createSignal(false);
  const told = createQuery(() => api("GET /api/inbox/:id/lead-up", { params: { id: props.itemId } }));
  const line = (part: "prompt" | "words", none: string): string =>
    told.value() ? (told.value()?.[part] ?? none) : told.error() ? "Not loaded" : "…";
  return (
    <button type="button" class="lead-up" aria-expanded={open()} onClick={() => setOpen(!open())}>
      <strong>You</strong>
      <span>
        <Visible text={line("prompt", "See the conversation")} />
      </span>
      <strong>{props.agent}</strong>
      <span>
        <Visible text={line("words", "Said nothing before this")} />
      </span>
    </button>
  );
}
