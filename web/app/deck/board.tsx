import "./board.css";
import { createMemo, For, type JSX, Show } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { pendingItems } from "../../client/pending-items.ts";
import { live, loaded } from "../../client/store.ts";
import { CardList } from "../../features/inbox/card-list.tsx";
import { STATES } from "../../features/sessions/describe.ts";
import { Badge } from "../../ui/notice.tsx";
import { Loading, Page } from "../../ui/page.tsx";
import { LANE_OF, type Lane } from "./sections.ts";
import { SessionRow } from "./session-row.tsx";
import { oldestFirst, workspaceOf } from "./workspace.ts";

const NOTHING: Partial<Record<Lane, string>> = {
  waiting: "Nothing needs you.",
  working: "Nothing is running.",
  idle: "No session is idle.",
};

function Column(props: { lane: Lane }): JSX.Element {
  const laneOf = ({ id, state }: Session): Lane =>
    pendingItems().some(({ sessionId }) => sessionId === id) ? "waiting" : LANE_OF[state];
  const sessions = createMemo(() => oldestFirst(live.sessions.filter((one) => laneOf(one) === props.lane)));
  const items = createMemo(() => (props.lane === "waiting" ? pendingItems() : []));
  // A card names its session, and so stands for it.
  const withoutCard = (): Session[] =>
    sessions().filter(({ id }) => !items().some(({ sessionId }) => sessionId === id));
  const count = (): number => sessions().length + items().filter(({ sessionId }) => !sessionId).length;
  const { label, tone } = STATES[props.lane];
  return (
    <section class="lane stack" aria-label={label}>
      <h2>
        <Badge tone={tone}>{label}</Badge> {count()}
      </h2>
      <CardList items={items()} />
      <Show when={withoutCard().length}>
        <ul class="stack">
          <For each={withoutCard()}>
            {(session) => (
              <SessionRow session={session}>
                <Show when={live.workspaces.length > 1}>
                  <small class="truncate">{workspaceOf(session.id)?.name}</small>
                </Show>
              </SessionRow>
            )}
          </For>
        </ul>
      </Show>
      <Show when={count() === 0}>
        <p class="board-nothing">{NOTHING[props.lane]}</p>
      </Show>
    </section>
  );
}

/** Every session of every workspace. */
export default function Board(): JSX.Element {
  return (
    <Page wide title="Board">
      <Show when={loaded()} fallback={<Loading />}>
        <div class="board">
          <Column lane="waiting" />
          <Column lane="working" />
          <div class="board-at-rest">
            <Column lane="idle" />
            <Show when={live.sessions.some(({ state }) => state === "ended")}>
              <Column lane="ended" />
            </Show>
          </div>
        </div>
      </Show>
    </Page>
  );
}
