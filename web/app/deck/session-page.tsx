import { useParams } from "@solidjs/router";
import ChevronLeft from "lucide-solid/icons/chevron-left";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createMemo, type JSX, Show } from "solid-js";
import { may } from "../../client/device.ts";
import { isStale } from "../../client/machines.ts";
import { loaded, member } from "../../client/store.ts";
import { AwayNotice } from "../../features/machines/tag.tsx";
import { askAhead } from "../../features/sessions/conversation/ahead.ts";
import { keptConversation } from "../../features/sessions/conversation/kept.ts";
import { Empty, Loading, Page } from "../../ui/page.tsx";
import { isMedium } from "../../ui/width.tsx";
import { SessionView } from "./session-view.tsx";
import { Sidebar } from "./sidebar.tsx";
import { ViewTabs } from "./view-tabs.tsx";

function Unlisted(props: { id: string }): JSX.Element {
  return (
    <Page title="Session" back={{ href: "/sessions", label: "sessions" }}>
      <Show when={loaded()} fallback={<Loading />}>
        <Show
          when={isStale(props)}
          fallback={<Empty icon={<SquareTerminal />} title="This session is no longer listed" />}
        >
          <AwayNotice of={props.id}>Its session will show here when it is back.</AwayNotice>
        </Show>
      </Show>
    </Page>
  );
}

/** One session: alone on a phone, beside the list on a tablet. */
export default function SessionPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  // At a launch, the page does not wait for the live state.
  const session = createMemo(() =>
    loaded() ? member("sessions", params.id) : keptConversation(params.id)?.session,
  );
  if (!loaded() && !session() && may("full")) askAhead(params.id);
  const back = (): JSX.Element => (
    <a class="button" data-variant="icon" href="/sessions" aria-label="Back to sessions">
      <ChevronLeft />
    </a>
  );
  return (
    <Show when={session()} fallback={<Unlisted id={params.id} />}>
      {(known) => (
        <>
          <div class="session-screen">
            <Show when={isMedium()}>
              <Sidebar />
            </Show>
            <Show keyed when={known().id}>
              {(_id) => <SessionView session={known()} visible focused lead={isMedium() || back()} />}
            </Show>
          </div>
          <Show when={!isMedium()}>
            <ViewTabs session={known()} atBottom />
          </Show>
        </>
      )}
    </Show>
  );
}
