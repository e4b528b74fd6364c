import "./worktree-offers.css";
import { For, type JSX, Show } from "solid-js";
import type { WorktreeOffer } from "../../shared/repo/model.ts";
import { visibleText } from "../../shared/visible-text.ts";
import { api } from "../api/client.ts";
import { may } from "../api/device.ts";
import { live } from "../link/store.ts";
import { Button } from "../ui/button.tsx";
import { runJob } from "./requests.ts";
import { createTask, TaskFailure } from "./task.tsx";

function Offer(props: { offer: WorktreeOffer }): JSX.Element {
  const params = { id: props.offer.id };
  const answer = createTask((remove: boolean) =>
    remove
      ? runJob((job) => api("POST /api/worktrees/:id/remove", { params, body: { job } }))
      : api("POST /api/worktrees/:id/keep", { params }),
  );
  return (
    <div class="panel worktree-offer">
      <div class="stack">
        <p>
          Remove the worktree of <strong>{visibleText(props.offer.branch)}</strong>?
          <small>
            Its session has ended, and it is clean. The branch stays. Ignored files, such as .env, go with it.
          </small>
        </p>
        <TaskFailure task={answer} />
        <div>
          <Button held={answer.busy()} onClick={() => answer.run(false)}>
            Keep
          </Button>
          <Button held={answer.busy()} onClick={() => answer.run(true)}>
            Remove worktree
          </Button>
        </div>
      </div>
    </div>
  );
}

/** Clean worktrees whose sessions have ended: all of them, or that of one session. */
export function WorktreeOffers(props: { sessionId?: string }): JSX.Element {
  const offers = (): WorktreeOffer[] =>
    live.worktreeOffers.filter(({ sessionId }) => sessionId === (props.sessionId ?? sessionId));
  return (
    <Show when={may("full")}>
      <For each={offers()}>{(offer) => <Offer offer={offer} />}</For>
    </Show>
  );
}
