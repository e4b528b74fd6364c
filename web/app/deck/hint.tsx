import { type JSX, Show } from "solid-js";
import { type CommandId, hint } from "./keys.ts";

/** The keys that run a command. */
export function Hint(props: { command: CommandId | undefined }): JSX.Element {
  return (
    <Show when={props.command && hint(props.command)}>
      {(keys) => (
        <span aria-hidden="true" class="hint">
          {keys()}
        </span>
      )}
    </Show>
  );
}
