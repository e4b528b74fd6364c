import GitCompareArrows from "lucide-solid/icons/git-compare-arrows";
import { For, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Session } from "../../../shared/sessions/contract.ts";
import { may } from "../../client/device.ts";
import { StateLine } from "../../features/sessions/session-state.tsx";
import { isWide } from "../../ui/width.tsx";
import { sessionPath } from "./route.ts";
import { SessionMenu } from "./session-menu.tsx";
import { setView, VIEWS, viewOf, viewsOf } from "./views.ts";

export interface HeadProps {
  session: Session;
  /** Controls before the title, and after everything else. */
  lead?: JSX.Element;
  trail?: JSX.Element;
}

export function SessionHead(props: HeadProps): JSX.Element {
  return (
    <header class="session-head dense">
      {props.lead}
      <div class="session-title">
        <Dynamic component={isWide() ? "h2" : "h1"} class="truncate">
          {props.session.title}
        </Dynamic>
        <StateLine session={props.session} />
      </div>
      <fieldset class="segments" aria-label="View">
        <For each={viewsOf(props.session)}>
          {(view) => (
            <button
              type="button"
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
      <Show when={may("full")}>
        <Show when={!isWide()}>
          <a
            class="button"
            data-variant="icon"
            href={`${sessionPath(props.session.id)}/repo`}
            aria-label="Repository"
          >
            <GitCompareArrows />
          </a>
        </Show>
        <SessionMenu session={props.session} label="Session actions" />
      </Show>
      {props.trail}
    </header>
  );
}
