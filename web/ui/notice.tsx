import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import { type JSX, type ParentProps, Show } from "solid-js";
import { Sentence } from "./sentence.tsx";

export type Tone = "waiting" | "good" | "bad" | "neutral";

export function Notice(props: ParentProps<{ tone: Tone; icon: JSX.Element }>): JSX.Element {
  return (
    <div class="notice" data-tone={props.tone}>
      {props.icon}
      <div>{props.children}</div>
    </div>
  );
}

export function ErrorNotice(props: { message: string | null | undefined }): JSX.Element {
  return (
    <Show when={props.message}>
      <div role="alert">
        <Notice tone="bad" icon={<CircleExclamationPoint />}>
          <Sentence text={props.message} />
        </Notice>
      </div>
    </Show>
  );
}

/** A state as a word with its colour. Colour never stands alone. */
export function Badge(props: ParentProps<{ tone: Tone }>): JSX.Element {
  return (
    <span class="badge" data-tone={props.tone}>
      {props.children}
    </span>
  );
}
