import "./reply.css";
import { createEffect, createMemo, createSignal, type JSX, lazy, onCleanup, Show, Suspense } from "solid-js";
import type { ItemOf } from "../../../shared/inbox/contract.ts";
import type { ReplyDetail } from "../../../shared/inbox/reply.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { isStale } from "../../client/machines.ts";
import { fresh } from "../../client/store.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { AnswerButton, Controls } from "./controls.tsx";

const ReplyBox = lazy(() => import("./reply-box.tsx"));
const TurnChanges = lazy(() => import("./turn-changes.tsx"));

/** The live state has only the end of a long reply. A device that may read the rest fetches it. */
function followDetail(item: () => ItemOf<"reply">): () => ReplyDetail {
  const [whole, setWhole] = createSignal<ReplyDetail>();
  createEffect(() => {
    const { id, status, detail } = item();
    if (!detail.abridged || status !== "pending" || !may("full") || !fresh() || isStale(item())) return;
    let isLatest = true;
    onCleanup(() => {
      isLatest = false;
    });
    // After a failure the end stays in view, and the link's return brings another try.
    api("GET /api/inbox/:id", { params: { id } }).then(
      ({ item }) => isLatest && item.kind === "reply" && setWhole(item.detail),
      () => {},
    );
  });
  // A push can have brought all of it before the live state brought its end.
  const fullest = createMemo<ReplyDetail>((last) => (item().detail.abridged && last) || item().detail);
  return () => whole() ?? fullest();
}

export function Reply(props: { item: ItemOf<"reply"> }): JSX.Element {
  const detail = followDetail(() => props.item);
  const isPending = (): boolean => props.item.status === "pending";
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard has to be able to scroll it */}
      <section class="reply-text" tabindex={0} aria-label={`Message: ${props.item.title}`}>
        <div>
          <Markdown text={detail().text} />
        </div>
      </section>
      <Suspense>
        <Show when={isPending() && detail().changes}>
          {(changes) => <TurnChanges sessionId={props.item.sessionId} changes={changes()} />}
        </Show>
      </Suspense>
      <Controls>
        <Suspense>
          <Show when={may("full")} fallback={<small>Replying needs a device with full access.</small>}>
            <ReplyBox itemId={props.item.id} sessionId={props.item.sessionId ?? ""} />
          </Show>
        </Suspense>
        <AnswerButton answer={{ decision: "dismiss" }} variant="quiet">
          Dismiss
        </AnswerButton>
      </Controls>
    </>
  );
}
