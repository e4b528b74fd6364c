import Folder from "lucide-solid/icons/folder";
import Plus from "lucide-solid/icons/plus";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { Session } from "../../shared/sessions/contract.ts";
import { may } from "../api/device.ts";
import { live, loaded } from "../link/store.ts";
import PushNudge from "../push/nudge.tsx";
import { Button } from "../ui/button.tsx";
import { Empty, Loading, Page } from "../ui/page.tsx";
import { folderName } from "./describe.ts";
import { NewSessionDialog } from "./new-session.tsx";
import { StateLine } from "./session-state.tsx";

function SessionRow(props: { session: Session }): JSX.Element {
  return (
    <li>
      <a
        class="session-row"
        classList={{ muted: props.session.state === "ended" }}
        href={`/sessions/${props.session.id}`}
      >
        <div class="session-name">
          <strong class="truncate">{props.session.title}</strong>
          <span class="session-folder" title={props.session.cwd}>
            <Folder />
            <span class="truncate">{folderName(props.session.cwd)}</span>
          </span>
        </div>
        <StateLine session={props.session} />
      </a>
    </li>
  );
}

export default function SessionsPage(): JSX.Element {
  const [starting, setStarting] = createSignal(false);
  // By age, not by state: a row that jumps gets tapped by mistake.
  const sessions = (): Session[] => live.sessions.toSorted((a, b) => a.createdAt - b.createdAt);
  return (
    <Page
      title="Sessions"
      actions={
        <Show when={may("full")}>
          <Button aria-label="New session" onClick={() => setStarting(true)}>
            <Plus /> New
          </Button>
        </Show>
      }
    >
      <Show when={loaded()} fallback={<Loading />}>
        <Show
          when={live.sessions.length}
          fallback={
            <Empty icon={<SquareTerminal />} title="No sessions yet">
              <p>
                Run <code>claude</code> on your Mac, and it appears here.
              </p>
            </Empty>
          }
        >
          <ul class="panel">
            <For each={sessions()}>{(session) => <SessionRow session={session} />}</For>
          </ul>
        </Show>
        <PushNudge />
      </Show>
      <Show when={starting()}>
        <NewSessionDialog onClose={() => setStarting(false)} />
      </Show>
    </Page>
  );
}
