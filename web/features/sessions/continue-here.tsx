import "./continue-here.css";
import { createEffect, For, type JSX, on, Show } from "solid-js";
import type { ContinuePreview, Session } from "../../../shared/sessions/contract.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { pendingItems } from "../../client/pending-items.ts";
import { createQuery, type Query } from "../../client/query.ts";
import { member } from "../../client/store.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Sentence } from "../../ui/sentence.tsx";

// A background command ends, or is started at the desk, without a change of state.
const PREVIEW_EVERY_MS = 10_000;

function createPreview(id: string): Query<ContinuePreview> {
  const preview = createQuery(
    () => api("GET /api/sessions/:id/continue", { params: { id } }),
    PREVIEW_EVERY_MS,
  );
  createEffect(on(() => member("sessions", id)?.state, preview.reload, { defer: true }));
  return preview;
}

function Consequences(props: { preview: Query<ContinuePreview>; lead: string }): JSX.Element {
  const ending = (): string[] => props.preview.value()?.ending ?? [];
  return (
    <div class="would-end">
      <Show
        when={!props.preview.value()?.obstacle}
        fallback={
          <p>
            <Sentence text={props.preview.value()?.obstacle ?? ""} />
          </p>
        }
      >
        <p>
          {props.lead}{" "}
          <Show when={ending().length}>
            <strong>That ends:</strong>
          </Show>
        </p>
        <Show when={ending().length}>
          <ul>
            <For each={ending()}>{(what) => <li>{what}</li>}</For>
          </ul>
        </Show>
      </Show>
      <ErrorNotice message={props.preview.error()} />
    </div>
  );
}

/** For a box whose prompt would move its session into tmux. It needs the role `full`. */
export function WhatWouldEnd(props: { sessionId: string }): JSX.Element {
  const preview = createPreview(props.sessionId);
  return <Consequences preview={preview} lead="Answering moves this session from its terminal into tmux." />;
}

function Offer(props: { sessionId: string }): JSX.Element {
  const id = props.sessionId;
  const preview = createPreview(id);
  const move = createAction(() => api("POST /api/sessions/:id/continue", { params: { id } }));
  return (
    <section class="continue-here" aria-label="Continue here">
      <Consequences preview={preview} lead="To type here, move this session from its terminal into tmux." />
      <Button held={move.busy() || preview.value()?.obstacle !== null} onClick={move.run}>
        {move.busy() ? "Moving…" : "Continue here"}
      </Button>
      <ErrorNotice message={move.error()} />
    </section>
  );
}

/** Stands where the composer would, for a session outside tmux. A reply's card has a box of its own. */
export function ContinueHere(props: { session: Session }): JSX.Element {
  const hasCard = (): boolean => pendingItems().some(({ sessionId }) => sessionId === props.session.id);
  const canMove = (): boolean =>
    !props.session.pane && props.session.state !== "ended" && !props.session.agentLacks.includes("continue");
  return (
    <Show when={may("full") && canMove() && !hasCard()}>
      <Offer sessionId={props.session.id} />
    </Show>
  );
}
