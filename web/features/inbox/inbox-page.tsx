import CheckCheck from "lucide-solid/icons/check-check";
import { type JSX, lazy, Show, Suspense } from "solid-js";
import { pendingItems } from "../../client/pending-items.ts";
import { fresh, live, loaded } from "../../client/store.ts";
import { Empty, Loading, Page } from "../../ui/page.tsx";
import { AwayMachines } from "../machines/tag.tsx";
import { summarise } from "../sessions/describe.ts";
import { CardList } from "./card-list.tsx";

const Lapses = lazy(() => import("./rules/lapses.tsx"));
const PushNudge = lazy(() => import("./push/nudge.tsx"));

function NothingWaits(): JSX.Element {
  return (
    <Show when={loaded()} fallback={<Loading />}>
      <Empty
        icon={<CheckCheck />}
        title={fresh() ? "Nothing needs you" : "Nothing needed you when last checked"}
      >
        <p>{summarise(live.sessions)}</p>
        <AwayMachines>so something may be waiting there</AwayMachines>
      </Empty>
      <Suspense>
        <PushNudge />
      </Suspense>
    </Show>
  );
}

export function InboxPage(): JSX.Element {
  const unchecked = () => live.lapses.filter(({ calls }) => calls > 0);
  return (
    <Page title="Inbox">
      <Show when={unchecked().length}>
        <Suspense>
          <Lapses lapses={unchecked()} />
        </Suspense>
      </Show>
      <CardList items={pendingItems()} fallback={<NothingWaits />} />
    </Page>
  );
}
