import { For, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Session } from "../../../shared/sessions/contract.ts";
import { setView, VIEWS, viewOf, viewsOf } from "./views.ts";

/** In the session's head, or along the bottom of a phone in place of the app's own tabs. */
export function ViewTabs(props: { session: Session; atBottom?: boolean }): JSX.Element {
  return (
    <fieldset class={props.atBottom ? "tabs view-tabs" : "segments"} aria-label="View">
      <For each={viewsOf(props.session)}>
        {(view) => (
          <button
            type="button"
            classList={{ tab: props.atBottom, active: view === viewOf(props.session) }}
            title={VIEWS[view].label}
            aria-pressed={view === viewOf(props.session)}
            onClick={() => setView(props.session, view)}
          >
            <Dynamic component={VIEWS[view].icon} />
            <span>{VIEWS[view].label}</span>
          </button>
        )}
      </For>
    </fieldset>
  );
}
