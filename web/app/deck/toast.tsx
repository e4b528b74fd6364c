import { createSignal, type JSX } from "solid-js";
import { Sentence } from "../../ui/sentence.tsx";

const SHOWN_MS = 4000;

const [message, setMessage] = createSignal("");
let timer: number | undefined;

/** For what a key or a drop has to say, which has no form to say it in. */
export function say(text: string): void {
  setMessage(text);
  clearTimeout(timer);
  timer = setTimeout(() => setMessage(""), SHOWN_MS);
}

export function sayFailure(failure: Error): void {
  say(failure.message);
}

export function Toast(): JSX.Element {
  return (
    <p class="toast" aria-live="polite">
      <Sentence text={message()} />
    </p>
  );
}
