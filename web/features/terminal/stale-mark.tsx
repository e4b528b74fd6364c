import { type JSX, Show } from "solid-js";
import { member } from "../../client/store.ts";
import { Elapsed } from "../../ui/elapsed.tsx";

/** Lies over the top of a screen whose tmux does not answer. */
export function StaleMark(props: { sessionId: string }): JSX.Element {
  return (
    <Show when={member("staleScreens", props.sessionId)}>
      {(stale) => (
        <p class="stale-mark" data-tone="waiting">
          Out of date: no reply from tmux · <Elapsed since={stale().since} />
        </p>
      )}
    </Show>
  );
}
