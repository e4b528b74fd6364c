import { createSignal, type JSX, Show } from "solid-js";
import type { Item } from "../../shared/inbox/contract.ts";
import { Button } from "../ui/button.tsx";
import { createDraft } from "../ui/draft.ts";
import { AnswerButton, canType, MessageField } from "./controls.tsx";

interface VerdictProps {
  item: Item;
  allow: string;
  deny: string;
  /** The link that opens the text box, and the box's label. */
  addMessage: string;
  message: string;
}

/** Yes, or no with optional words for the agent. */
export function Verdict(props: VerdictProps): JSX.Element {
  const [message, setMessage] = createDraft(`message:${props.item.id}`, "");
  const [writing, setWriting] = createSignal(message() !== "");
  const typed = (): string | undefined => (canType(props.item) && message().trim()) || undefined;
  let field: HTMLTextAreaElement | undefined;
  function startWriting(): void {
    setWriting(true);
    queueMicrotask(() => field?.focus());
  }
  return (
    <>
      <Show when={canType(props.item) && writing()}>
        <MessageField ref={field} label={props.message} value={message()} onValue={setMessage} />
      </Show>
      <div class="card-buttons">
        <AnswerButton
          answer={{ decision: "deny", message: typed() }}
          variant={typed() ? "primary" : undefined}
        >
          {props.deny}
        </AnswerButton>
        <AnswerButton answer={{ decision: "allow" }} variant={typed() ? undefined : "primary"}>
          {props.allow}
        </AnswerButton>
      </div>
      <Show when={canType(props.item) && !writing()}>
        <Button variant="quiet" onClick={startWriting}>
          {props.addMessage}
        </Button>
      </Show>
    </>
  );
}
