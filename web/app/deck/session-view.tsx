import "./session-view.css";
import { createEffect, createMemo, createSignal, type JSX, lazy, on, Show, Suspense } from "solid-js";
import { machineOf } from "../../../shared/machines/ids.ts";
import { describeAbsence, isStale } from "../../client/machines.ts";
import { showsSession } from "../../client/presence.ts";
import type { RepoTab } from "../../features/repo/panel.tsx";
import { ContinueHere } from "../../features/sessions/continue-here.tsx";
import { Composer } from "../../features/terminal/composer.tsx";
import { Steering } from "../../features/terminal/steering.tsx";
import { TodoList } from "../../features/todos/list.tsx";
import { OpenFileContext } from "../../ui/file-link.tsx";
import type { FileMention } from "../../ui/file-mentions.ts";
import { isDesktop } from "../../ui/platform.ts";
import { panelOwner, sessionsHaveKeyboard } from "./focus.ts";
import { SessionCards } from "./session-cards.tsx";
import { type HeadProps, SessionHead } from "./session-head.tsx";
import { viewOf } from "./views.ts";

const Terminal = lazy(async () => ({
  default: (await import("../../features/terminal/terminal.tsx")).Terminal,
}));
const Conversation = lazy(async () => ({
  default: (await import("../../features/sessions/conversation/conversation.tsx")).Conversation,
}));
const Preview = lazy(async () => ({
  default: (await import("../../features/sessions/previews/preview.tsx")).Preview,
}));
const Activity = lazy(async () => ({
  default: (await import("../../features/sessions/conversation/activity.tsx")).Activity,
}));
const RepoPanel = lazy(async () => ({ default: (await import("../../features/repo/panel.tsx")).RepoPanel }));
const MentionedFile = lazy(() => import("../../features/repo/mentioned-file.tsx"));

/** A file opens over the conversation, which so keeps its place. */
function ConversationWithFiles(props: { sessionId: string }): JSX.Element {
  const [mention, setMention] = createSignal<FileMention>();
  return (
    <OpenFileContext.Provider value={setMention}>
      <Conversation sessionId={props.sessionId} isCovered={Boolean(mention())} />
      <Show keyed when={mention()}>
        {(file) => (
          <div class="session-file">
            <Suspense>
              <MentionedFile sessionId={props.sessionId} mention={file} onClose={() => setMention()} />
            </Suspense>
          </div>
        )}
      </Show>
    </OpenFileContext.Provider>
  );
}

interface SessionViewProps extends HeadProps {
  /** A hidden view keeps its terminal connected, and nothing else. */
  visible: boolean;
  focused: boolean;
}

/** One session, the same for the view's whole life. It fills its parent. */
export function SessionView(props: SessionViewProps): JSX.Element {
  const { id } = props.session;
  const view = createMemo(() => viewOf(props.session));
  const [repoTab, setRepoTab] = createSignal<RepoTab>("changes");
  const inTerminal = (): boolean => view() === "terminal";
  const hasTerminal = createMemo((had) => props.session.pane !== null && (had || inTerminal()));
  // A shell would run a note about the preview as a command.
  const takesNotes = (): boolean => view() === "preview" && props.session.agent !== null;
  const hasComposer = (): boolean =>
    props.session.takesPrompts &&
    (view() === "conversation" || takesNotes() || (inTerminal() && !isDesktop()));
  const canBeSteered = (): boolean =>
    view() === "conversation" &&
    !isStale(props.session) &&
    props.session.agent !== null &&
    props.session.state !== "ended";
  const hasKeyboard = createMemo(() => props.focused && isDesktop() && sessionsHaveKeyboard());
  showsSession(() => (props.visible && props.focused ? id : undefined));
  let root!: HTMLDivElement;
  // Even while a terminal still loads, so that no key goes on to the session before this one.
  createEffect(
    on([hasKeyboard, view], ([has], before) => {
      // The view changes by itself when the session ends, and the person may be typing in its panel.
      if (before?.[0] && panelOwner()) return;
      if (!has || (inTerminal() && root.querySelector(".xterm"))) return;
      (root.querySelector<HTMLElement>(".composer textarea") ?? root).focus();
    }),
  );
  return (
    <div ref={root} class="session-view" data-view={view()} tabindex={-1}>
      <SessionHead session={props.session} lead={props.lead} trail={props.trail} />
      <Show when={isStale(props.session)}>
        <p class="session-away" role="status">
          {describeAbsence(machineOf(id))}. This is the last that was seen.
        </p>
      </Show>
      <Show when={props.session.state !== "ended" && props.session.notCovered}>
        <p class="session-note">{props.session.notCovered}</p>
      </Show>
      <div class="session-body">
        <Show when={hasTerminal()}>
          <div class="session-terminal" classList={{ concealed: !inTerminal() }}>
            <Suspense>
              <Terminal sessionId={id} visible={props.visible && inTerminal()} focused={hasKeyboard()} />
            </Suspense>
          </div>
        </Show>
        <Show when={props.visible}>
          <Suspense>
            <Show when={view() === "conversation"}>
              <ConversationWithFiles sessionId={id} />
            </Show>
            <Show when={view() === "changes"}>
              <RepoPanel sessionId={id} tab={repoTab()} onTab={setRepoTab} />
            </Show>
            <Show when={view() === "preview"}>
              <Preview sessionId={id} />
            </Show>
            <Show when={view() === "activity"}>
              <div class="session-activity">
                <TodoList sessionId={id} />
                <Activity sessionId={id} />
              </div>
            </Show>
          </Suspense>
          <SessionCards
            sessionId={id}
            startsFolded={view() === "changes" || (inTerminal() && !isDesktop())}
          />
        </Show>
      </div>
      <Show when={props.visible && canBeSteered()}>
        <Steering session={props.session} />
      </Show>
      <Show when={props.visible && hasComposer()}>
        <Composer sessionId={id} />
      </Show>
      <Show when={props.visible}>
        <ContinueHere session={props.session} />
      </Show>
    </div>
  );
}
