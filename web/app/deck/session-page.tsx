import { useParams } from "@solidjs/router";
import ChevronLeft from "lucide-solid/icons/chevron-left";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { type JSX, Show } from "solid-js";
import { loaded, member } from "../../client/store.ts";
import { Empty, Loading, Page } from "../../ui/page.tsx";
import { isMedium } from "../../ui/width.tsx";
import { SessionView } from "./session-view.tsx";
import { Sidebar } from "./sidebar.tsx";

function Unlisted(): JSX.Element {
  return (
    <Page title="Session" back={{ href: "/sessions", label: "sessions" }}>
      <Show when={loaded()} fallback={<Loading />}>
        <Empty icon={<SquareTerminal />} title="This session is no longer listed" />
      </Show>
    </Page>
  );
}

/** One session: alone on a phone, beside the list on a tablet. */
export default function SessionPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const back = (): JSX.Element => (
    <a class="button" data-variant="icon" href="/sessions" aria-label="Back to sessions">
      <ChevronLeft />
    </a>
  );
  return (
    <Show when={member("sessions", params.id)} fallback={<Unlisted />}>
      <div class="session-screen">
        <Show when={isMedium()}>
          <Sidebar />
        </Show>
        <Show keyed when={member("sessions", params.id)}>
          {(session) => <SessionView session={session} visible focused lead={isMedium() || back()} />}
        </Show>
      </div>
    </Show>
  );
}
