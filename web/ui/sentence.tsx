import type { JSX } from "solid-js";

/** One of pocketdeck's own messages, with the `commands` in it set as code. */
export function Sentence(props: { text: string | null | undefined }): JSX.Element {
  return <>{props.text?.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>;
}
