import { useLocation, useNavigate, useParams } from "@solidjs/router";
import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import { createEffect, createMemo, ErrorBoundary, type JSX, Match, Show, Switch } from "solid-js";
import type { PushedCard } from "../../../shared/inbox/push/card.ts";
import { machineOf } from "../../../shared/machines/ids.ts";
import { isStale, machineInWords, ownerName } from "../../client/machines.ts";
import { pendingItems } from "../../client/pending-items.ts";
import { member } from "../../client/store.ts";
import { Notice } from "../../ui/notice.tsx";
import { Empty, Loading, Page } from "../../ui/page.tsx";
import { AwayNotice } from "../machines/tag.tsx";
import { Card } from "./card.tsx";
import { type FollowedItem, followItem } from "./follow-item.ts";
import { followPushedItem, readPushedCard, type Unchecked } from "./pushed-card.ts";

function OneItem(props: { followed: FollowedItem; unchecked?: Unchecked }): JSX.Element {
  const { item, missing, answer, droppedAnswer, loadDetail } = props.followed;
  const params = useParams<{ id: string }>();
  return (
    <Switch fallback={<Loading />}>
      <Match when={missing()}>
        <Empty icon={<CircleExclamationPoint />} title="This request is gone">
          <p>{ownerName(params.id) ?? "Your Mac"} has no record of it.</p>
        </Empty>
      </Match>
      <Match when={item()}>
        {(known) => (
          <Card
            item={known()}
            unchecked={props.unchecked}
            answer={answer}
            droppedAnswer={droppedAnswer}
            loadDetail={loadDetail}
          />
        )}
      </Match>
      <Match when={isStale(params)}>
        <AwayNotice of={params.id}>Its card will show here when it is back.</AwayNotice>
      </Match>
    </Switch>
  );
}

/** A card that turns out to be false is replaced whole, so that the true one takes no tap meant for it. */
function ItemFromLink(props: { id: string; card: PushedCard }): JSX.Element {
  const pushed = followPushedItem(props.id, props.card);
  const needsWarning = (): boolean => pushed.item()?.status === "pending" || pushed.tried();
  return (
    <Switch>
      <Match when={pushed.dropped()}>
        <Show when={pushed.item() && needsWarning()}>
          <div role="alert">
            <Notice tone="waiting" icon={<CircleExclamationPoint />}>
              <strong>The link showed something else</strong>
              <p>
                {pushed.tried() && "Your answer was not used. "}This card is the one from{" "}
                {machineInWords(machineOf(props.id))}.
              </p>
            </Notice>
          </div>
        </Show>
        <OneItem followed={pushed} />
      </Match>
      <Match when={!pushed.dropped()}>
        <ErrorBoundary fallback={(_malformed) => void pushed.drop()}>
          <OneItem followed={pushed} unchecked={pushed.unchecked()} />
        </ErrorBoundary>
      </Match>
    </Switch>
  );
}

/** Where a notification leads. The card stays for good, and no other takes its place. */
export function ItemPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const location = useLocation();
  const navigate = useNavigate();
  const opened = createMemo<{ id: string; card?: PushedCard }>((last) =>
    last?.id === params.id ? last : { id: params.id, card: readPushedCard(location.hash) },
  );
  // The card leaves the address, so that a reload, a bookmark or a shared link does not have it.
  createEffect(() => location.hash && navigate(location.pathname, { replace: true, scroll: false }));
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
      <div class="lone-card stack">
        <Show when={opened()} keyed>
          {({ id, card }) => {
            if (card && !member("inbox", id)) return <ItemFromLink id={id} card={card} />;
            const followed = followItem(id);
            return <OneItem followed={followed} />;
          }}
        </Show>
      </div>
    </Page>
  );
}
