import { useNavigate, useParams } from "@solidjs/router";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createSignal, type JSX, Show } from "solid-js";
import type { Session } from "../../shared/sessions/contract.ts";
import { api } from "../api/client.ts";
import { may } from "../api/device.ts";
import { CardList } from "../inbox/card-list.tsx";
import { pendingItems } from "../inbox/pending.ts";
import { loaded, member } from "../link/store.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty, Loading, Page } from "../ui/page.tsx";
import { Visible } from "../ui/visible.tsx";
import { CurrentScreen } from "./screen.tsx";
import { StateLine } from "./session-state.tsx";

const BACK = { href: "/sessions", label: "sessions" };

function EndButton(props: { session: Session }): JSX.Element {
  const navigate = useNavigate();
  const [asking, setAsking] = createSignal(false);
  const hasEnded = (): boolean => props.session.state === "ended";
  async function end(): Promise<void> {
    await api("DELETE /api/sessions/:id", { params: { id: props.session.id } });
    navigate(BACK.href);
  }
  return (
    <>
      <Button onClick={() => setAsking(true)}>{hasEnded() ? "Remove" : "End"}</Button>
      <Show when={asking()}>
        <FormDialog
          title={hasEnded() ? "Remove this session?" : "End this session?"}
          action={hasEnded() ? "Remove session" : "End session"}
          danger
          onSubmit={end}
          onClose={() => setAsking(false)}
        >
          <p>
            “{props.session.title}” {hasEnded() ? "leaves the list." : "stops, with whatever it is running."}{" "}
            Its conversation is kept, for <code>claude --resume</code>.
          </p>
        </FormDialog>
      </Show>
    </>
  );
}

function SessionView(props: { session: Session }): JSX.Element {
  return (
    <Page
      wide
      title={<div class="truncate">{props.session.title}</div>}
      back={BACK}
      actions={may("full") && <EndButton session={props.session} />}
    >
      <div class="session-facts">
        <StateLine session={props.session} />
        <p class="literal muted">
          <Visible text={props.session.cwd} />
        </p>
      </div>
      <CardList items={pendingItems().filter(({ sessionId }) => sessionId === props.session.id)} />
      <Show when={props.session.state !== "ended"}>
        <Show
          when={props.session.pane}
          fallback={
            <Notice tone="neutral" icon={<SquareTerminal />}>
              This session runs outside tmux, so its screen cannot be shown.
            </Notice>
          }
        >
          <CurrentScreen sessionId={props.session.id} />
        </Show>
      </Show>
    </Page>
  );
}

export default function SessionPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  return (
    <Show
      keyed
      when={member("sessions", params.id)}
      fallback={
        <Page title="Session" back={BACK}>
          <Show when={loaded()} fallback={<Loading />}>
            <Empty icon={<SquareTerminal />} title="This session is no longer listed" />
          </Show>
        </Page>
      }
    >
      {(session) => <SessionView session={session} />}
    </Show>
  );
}
