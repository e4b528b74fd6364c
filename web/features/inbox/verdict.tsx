import { createSignal, type JSX, Show } from "solid-js";
import type { Answer, Item } from "../../../shared/inbox/contract.ts";
import { Button } from "../../ui/button.tsx";
import { createDraft } from "../../ui/draft.ts";
import { AnswerButton, canType, MessageField } from "./controls.tsx";

interface VerdictProps {
  item: Item;
  allow: string;
  deny: string;
  /** The link that opens the text box, and the box's label. */
  addMessage: string;
  message: string;
  /** For a yes that takes the words along too. */
  approval?(message: string | undefined): Answer;
}

/** Yes, or no with optional words for the agent. */
export function Verdict(props: VerdictProps): JSX.Element {
  const [message, setMessage] = createDraft(`message:${props.item.id}`, "");
  const [writing, setWriting] = createSignal(message() !== "");
  const typed = (): string | undefined => (canType(props.item) && message().trim()) || undefined;
  const leansToNo = (): boolean => Boolean(typed()) && !props.approval;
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
          variant={leansToNo() ? "primary" : undefined}
        >
          {props.deny}
        </AnswerButton>
        <AnswerButton
          answer={props.approval?.(typed()) ?? { decision: "allow" }}
          variant={leansToNo() ? undefined : "primary"}
        >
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
