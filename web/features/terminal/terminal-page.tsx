import "./terminal-page.css";
import { useParams } from "@solidjs/router";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { type JSX, Show } from "solid-js";
import { loaded, member } from "../../client/store.ts";
import { Badge } from "../../ui/notice.tsx";
import { Empty, Page } from "../../ui/page.tsx";
import { isDesktop } from "../../ui/platform.ts";
import { STATES } from "../sessions/describe.ts";
import { Composer } from "./composer.tsx";
import { Terminal } from "./terminal.tsx";

/** One terminal, with the whole screen to itself. */
export default function TerminalPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const session = () => member("sessions", params.id);
  const state = () => STATES[session()?.state ?? "ended"];
  return (
    <div class="terminal-page">
      <Page
        title={<div class="truncate">{session()?.title ?? "Terminal"}</div>}
        back={{ href: `/sessions/${params.id}`, label: "the session" }}
        actions={session() && <Badge tone={state().tone}>{state().label}</Badge>}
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
