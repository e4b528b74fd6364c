import "./conversation-page.css";
import { useParams } from "@solidjs/router";
import Gauge from "lucide-solid/icons/gauge";
import MessagesSquare from "lucide-solid/icons/messages-square";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createSignal, type JSX, Show } from "solid-js";
import type { Session } from "../../shared/sessions/contract.ts";
import { may } from "../api/device.ts";
import { CardList } from "../inbox/card-list.tsx";
import { pendingItems } from "../inbox/pending.ts";
import { loaded, member } from "../link/store.ts";
import { StateLine } from "../sessions/session-state.tsx";
import { Button } from "../ui/button.tsx";
import { Empty, Loading, Page } from "../ui/page.tsx";
import { Activity } from "./activity.tsx";
import { Conversation } from "./conversation.tsx";

const BACK = { href: "/sessions", label: "sessions" };

function SessionView(props: { session: Session }): JSX.Element {
  const { id } = props.session;
  const [activity, setActivity] = createSignal(!may("full"));
  const actions = (
    <>
      <Button
        variant="icon"
        aria-label="Activity"
        aria-pressed={activity()}
        onClick={() => setActivity(!activity())}
      >
        <Gauge />
      </Button>
      <a class="button" data-variant="icon" href={`/sessions/${id}`} aria-label="Terminal">
        <SquareTerminal />
      </a>
    </>
  );
  return (
    <div class="conversation-page">
      <Page wide title={<div class="truncate">{props.session.title}</div>} back={BACK} actions={actions}>
        <StateLine session={props.session} />
        <div class="conversation-views">
          <Conversation sessionId={id} />
          <Show when={activity()}>
            <Activity sessionId={id} />
          </Show>
        </div>
        <div class="conversation-cards stack">
          <CardList items={pendingItems().filter(({ sessionId }) => sessionId === id)} />
        </div>
      </Page>
    </div>
  );
}

export default function ConversationPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  return (
    <Show
      keyed
      when={member("sessions", params.id)}
      fallback={
        <Page title="Conversation" back={BACK}>
          <Show when={loaded()} fallback={<Loading />}>
            <Empty icon={<MessagesSquare />} title="This session is no longer listed" />
          </Show>
        </Page>
      }
    >
      {(session) => <SessionView session={session} />}
    </Show>
  );
}
