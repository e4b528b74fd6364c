import CheckCheck from "lucide-solid/icons/check-check";
import { type JSX, lazy, Show, Suspense } from "solid-js";
import { fresh, live, loaded } from "../link/store.ts";
import { summarise } from "../sessions/describe.ts";
import { Empty, Loading, Page } from "../ui/page.tsx";
import { CardList } from "./card-list.tsx";
import { pendingItems } from "./pending.ts";

const PushNudge = lazy(() => import("../push/nudge.tsx"));

function NothingWaits(): JSX.Element {
  return (
    <Show when={loaded()} fallback={<Loading />}>
      <Empty
        icon={<CheckCheck />}
        title={fresh() ? "Nothing needs you" : "Nothing needed you when last checked"}
      >
        <p>{summarise(live.sessions)}</p>
      </Empty>
      <Suspense>
        <PushNudge />
      </Suspense>
    </Show>
  );
}

export function InboxPage(): JSX.Element {
  return (
    <Page title="Inbox">
      <CardList items={pendingItems()} fallback={<NothingWaits />} />
    </Page>
  );
}
