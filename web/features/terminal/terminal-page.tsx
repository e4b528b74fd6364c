import "./terminal-page.css";
import { useParams } from "@solidjs/router";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { type JSX, Show } from "solid-js";
import { loaded, member } from "../../client/store.ts";
import { Badge } from "../../ui/notice.tsx";
import { Empty, Page } from "../../ui/page.tsx";
import { isDesktop } from "../../ui/platform.ts";
import { MachineTag } from "../machines/tag.tsx";
import { shownState } from "../sessions/describe.ts";
import { Composer } from "./composer.tsx";
import { Terminal } from "./terminal.tsx";

/** One terminal, with the whole screen to itself. */
export default function TerminalPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const session = () => member("sessions", params.id);
  return (
    <div class="terminal-page">
      <Page
        title={<div class="truncate">{session()?.title ?? "Terminal"}</div>}
        back={{ href: `/sessions/${params.id}`, label: "the session" }}
        actions={
          <Show when={session()}>
            {(known) => (
              <>
                <MachineTag of={params.id} />
                <Badge tone={shownState(known()).tone}>{shownState(known()).label}</Badge>
              </>
            )}
          </Show>
        }
      >
        <Show
          when={!loaded() || session()?.pane}
          fallback={<Empty icon={<SquareTerminal />} title="This session has no terminal" />}
        >
          <Terminal sessionId={params.id} focused />
          <Show when={!isDesktop()}>
            <Composer sessionId={params.id} />
          </Show>
        </Show>
      </Page>
    </div>
  );
}
