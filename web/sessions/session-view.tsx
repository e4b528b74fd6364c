import "./session-view.css";
import GitCompareArrows from "lucide-solid/icons/git-compare-arrows";
import { createMemo, For, type JSX, lazy, Show, Suspense } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Session } from "../../shared/sessions/contract.ts";
import { may } from "../api/device.ts";
import { sessionPath } from "../deck/route.ts";
import { isWide } from "../shell/width.ts";
import { TodoList } from "../todos/list.tsx";
import { CurrentScreen } from "./screen.tsx";
import { SessionCards } from "./session-cards.tsx";
import { SessionMenu } from "./session-menu.tsx";
import { StateLine } from "./session-state.tsx";
import { setView, VIEWS, viewOf, viewsOf } from "./views.ts";

const Conversation = lazy(async () => ({
  default: (await import("../conversation/conversation.tsx")).Conversation,
}));
const Activity = lazy(async () => ({ default: (await import("../conversation/activity.tsx")).Activity }));

interface SessionViewProps {
  /** The same session for the view's whole life. */
  session: Session;
  /** A hidden view keeps its terminal connected, and nothing else. */
  visible: boolean;
  focused: boolean;
  /** Controls before the title, and after everything else. */
  lead?: JSX.Element;
  trail?: JSX.Element;
}

function Head(props: SessionViewProps): JSX.Element {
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

export function SessionView(props: SessionViewProps): JSX.Element {
  const { id } = props.session;
  const view = createMemo(() => viewOf(props.session));
  const hasTerminal = createMemo((had) => props.session.pane !== null && (had || view() === "terminal"));
  return (
    <div class="session-view" data-view={view()}>
      <Head {...props} />
      <div class="session-body">
        <Show when={hasTerminal()}>
          <div class="session-terminal" classList={{ concealed: view() !== "terminal" }}>
            <Suspense>
              <CurrentScreen sessionId={id} />
            </Suspense>
          </div>
        </Show>
        <Show when={props.visible}>
          <Suspense>
            <Show when={view() === "conversation"}>
              <Conversation sessionId={id} />
            </Show>
            <Show when={view() === "activity"}>
              <section class="session-activity" aria-label="Todos and activity">
                <TodoList sessionId={id} />
                <Activity sessionId={id} />
              </section>
            </Show>
          </Suspense>
          <SessionCards sessionId={id} />
        </Show>
      </div>
    </div>
  );
}
