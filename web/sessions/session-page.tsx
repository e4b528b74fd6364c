import { useParams } from "@solidjs/router";
import ChevronLeft from "lucide-solid/icons/chevron-left";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { type JSX, Show } from "solid-js";
import { Sidebar } from "../deck/sidebar.tsx";
import { loaded, member } from "../link/store.ts";
import { isMedium, isWide } from "../shell/width.ts";
import { Empty, Loading, Page } from "../ui/page.tsx";
import { isDesktop } from "../ui/platform.ts";
import { SessionView } from "./session-view.tsx";

function Unlisted(): JSX.Element {
  return (
    <Page title="Session" back={{ href: "/sessions", label: "sessions" }}>
      <Show when={loaded()} fallback={<Loading />}>
        <Empty icon={<SquareTerminal />} title="This session is no longer listed" />
      </Show>
    </Page>
  );
}

/** One session: alone on a phone, beside the list on a tablet. A wide window shows the desk instead. */
export default function SessionPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const back = (): JSX.Element => (
    <a class="button" data-variant="icon" href="/sessions" aria-label="Back to sessions">
      <ChevronLeft />
    </a>
  );
  return (
    <Show when={!isWide()}>
      <Show when={member("sessions", params.id)} fallback={<Unlisted />}>
        <div class="session-screen">
          <Show when={isMedium()}>
            <Sidebar />
          </Show>
          <Show keyed when={member("sessions", params.id)}>
            {(session) => (
              <SessionView session={session} visible focused={isDesktop()} lead={isMedium() || back()} />
            )}
          </Show>
        </div>
      </Show>
    </Show>
  );
}
