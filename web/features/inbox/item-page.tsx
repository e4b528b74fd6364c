import { useParams } from "@solidjs/router";
import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import { type JSX, Match, Show, Switch } from "solid-js";
import { pendingItems } from "../../client/pending-items.ts";
import { Empty, Loading, Page } from "../../ui/page.tsx";
import { Card } from "./card.tsx";
import { followItem } from "./follow-item.ts";

function OneItem(props: { id: string }): JSX.Element {
  const { item, missing, ...actions } = followItem(props.id);
  return (
    <Switch fallback={<Loading />}>
      <Match when={missing()}>
        <Empty icon={<CircleExclamationPoint />} title="This request is gone">
          <p>Your Mac has no record of it.</p>
        </Empty>
      </Match>
      <Match when={item()}>{(known) => <Card item={known()} {...actions} />}</Match>
    </Switch>
  );
}

/** Where a notification leads. The card stays for good, and no other takes its place. */
export function ItemPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const others = (): number => pendingItems().filter(({ id }) => id !== params.id).length;
  return (
    <Page
      title="Inbox"
      back={{ href: "/inbox", label: "the inbox" }}
      actions={
        <Show when={others()}>
          <a class="button" href="/inbox">
            {others()} more waiting
          </a>
        </Show>
      }
    >
      <div class="lone-card">
        <Show when={params.id} keyed>
          {(id) => <OneItem id={id} />}
        </Show>
      </div>
    </Page>
  );
}
