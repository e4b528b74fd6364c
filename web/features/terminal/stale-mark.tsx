import { type JSX, Match, Switch } from "solid-js";
import { machineOf } from "../../../shared/machines/ids.ts";
import { describeAbsence, isStale } from "../../client/machines.ts";
import { member } from "../../client/store.ts";
import { Elapsed } from "../../ui/elapsed.tsx";

/** Lies over the top of a screen whose machine or tmux does not answer. */
export function StaleMark(props: { sessionId: string }): JSX.Element {
  const session = () => member("sessions", props.sessionId) ?? { id: props.sessionId };
  return (
    <Switch>
      <Match when={isStale(session())}>
        <p class="stale-mark" data-tone="waiting">
          Out of date: {describeAbsence(machineOf(props.sessionId))}
        </p>
      </Match>
      <Match when={member("staleScreens", props.sessionId)}>
        {(stale) => (
          <p class="stale-mark" data-tone="waiting">
            Out of date: no reply from tmux · <Elapsed since={stale().since} />
          </p>
        )}
      </Match>
    </Switch>
  );
}
