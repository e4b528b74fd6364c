import "./session-row.css";
import Folder from "lucide-solid/icons/folder";
import { type JSX, onCleanup, onMount, type ParentProps, Show } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Session } from "../../../shared/sessions/contract.ts";
import { may } from "../../client/device.ts";
import { isStale } from "../../client/machines.ts";
import { MachineTag } from "../../features/machines/tag.tsx";
import { RepoBadge } from "../../features/repo/badge.tsx";
import { AgentMark } from "../../features/sessions/agent-mark.tsx";
import { folderName } from "../../features/sessions/describe.ts";
import { StateLine } from "../../features/sessions/session-state.tsx";
import { TodoProgress } from "../../features/todos/progress.tsx";
import { returnKeyboard } from "./focus.ts";
import { sessionPath } from "./route.ts";
import { SessionMenu } from "./session-menu.tsx";

/** The agent, the machine, the folder, the branch and its pull request. */
function Whereabouts(props: { session: Session }): JSX.Element {
  return (
    <div class="whereabouts">
      <AgentMark session={props.session} />
      <MachineTag of={props.session.id} />
      <Folder />
      <span class="truncate" title={visibleText(props.session.cwd)}>
        {folderName(props.session.cwd)}
      </span>
      <RepoBadge sessionId={props.session.id} />
    </div>
  );
}

export const DRAGGED_SESSION = "application/x-pocketdeck-session";

/** A row is built anew when it changes section, and must not drop the keyboard on the way. */
let hadFocus: string | undefined;

interface RowProps extends ParentProps {
  session: Session;
  current?: boolean;
}

/** `children` go after the title. */
export function SessionRow(props: RowProps): JSX.Element {
  const { id } = props.session;
  let link!: HTMLAnchorElement;
  onCleanup(() => {
    if (document.activeElement === link) hadFocus = id;
  });
  onMount(() => {
    if (hadFocus !== id) return;
    hadFocus = undefined;
    if (document.activeElement === document.body) link.focus();
  });
  return (
    <li
      class="session-row"
      classList={{ "with-menu": may("full") }}
      data-state={isStale(props.session) ? "stale" : props.session.state}
    >
      <a
        ref={link}
        href={sessionPath(id)}
        aria-current={props.current || undefined}
        onClick={() => returnKeyboard(id)}
        onDragStart={({ dataTransfer }) => dataTransfer?.setData(DRAGGED_SESSION, id)}
      >
        <div class="session-name">
          <strong class="truncate">{props.session.title}</strong>
          {props.children}
        </div>
        <StateLine session={props.session} />
        <Whereabouts session={props.session} />
        <TodoProgress sessionId={id} />
      </a>
      <Show when={may("full")}>
        <SessionMenu session={props.session} label={`Actions for ${props.session.title}`} />
      </Show>
    </li>
  );
}
