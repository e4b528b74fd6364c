import "./worktree-offers.css";
import { createSignal, For, type JSX, onMount, Show } from "solid-js";
import { machineOf } from "../../../shared/machines/ids.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { WorktreeOffer } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { runJob } from "../../client/jobs.ts";
import { folderOn, ownerName } from "../../client/machines.ts";
import { live } from "../../client/store.ts";
import { Button } from "../../ui/button.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { keepCurrent } from "./badge.tsx";
import { editedFiles } from "./edits.ts";
import { createTask, TaskFailure } from "./task.tsx";

interface Removal {
  offer: WorktreeOffer;
  undo: string;
}

const [removals, setRemovals] = createSignal<Removal[]>([]);

const folderOf = ({ id, path }: WorktreeOffer): string => folderOn(machineOf(id), path);
const onMachine = ({ id }: WorktreeOffer): string | undefined => ownerName(id) && ` on ${ownerName(id)}`;

function Offer(props: { offer: WorktreeOffer }): JSX.Element {
  const params = { id: props.offer.id };
  const branch = (): string => visibleText(props.offer.branch);
  keepCurrent();
  // A removal that was undone elsewhere brings its offer back.
  onMount(() => setRemovals(removals().filter(({ offer }) => folderOf(offer) !== folderOf(props.offer))));
  async function remove(): Promise<void> {
    const offer = { ...props.offer };
    const { undo } = await runJob((job) =>
      api("POST /api/worktrees/:id/remove", { params, body: { job } }),
    ).catch((failure) => {
      // The offer itself now says why it is kept.
      if (failure.code === "worktree_in_use" && props.offer.obstacle) return { undo: null };
      throw failure;
    });
    if (undo) setRemovals([...removals(), { offer, undo }]);
  }
  const answer = createTask((removing: boolean) =>
    removing ? remove() : api("POST /api/worktrees/:id/keep", { params }),
  );
  return (
    <div class="panel worktree-offer">
      <div class="stack">
        <Show
          when={props.offer.obstacle}
          fallback={
            <p>
              Remove the worktree of <strong>{branch()}</strong>
              {onMachine(props.offer)}?
              <small>
                No session uses it, and all is committed. The branch stays. For seven days, Undo brings it
                back with its ignored files, such as .env.
                {editedFiles().some(({ root }) => root === folderOf(props.offer)) &&
                  " You have unsaved edits in it."}
              </small>
            </p>
          }
        >
          <p>
            The worktree of <strong>{branch()}</strong>
            {onMachine(props.offer)} is kept.
            <small>
              <Sentence text={props.offer.obstacle} />
            </small>
          </p>
        </Show>
        <TaskFailure task={answer} />
        <div>
          <Button held={answer.busy()} onClick={() => answer.run(false)}>
            Keep for good
          </Button>
          <Show when={!props.offer.obstacle}>
            <Button held={answer.busy()} onClick={() => answer.run(true)}>
              Remove worktree
            </Button>
          </Show>
        </div>
      </div>
    </div>
  );
}

function Removed(props: { removal: Removal }): JSX.Element {
  const dismiss = (): unknown => setRemovals(removals().filter((one) => one !== props.removal));
  const params = { id: props.removal.undo };
  const undo = createTask(() => api("POST /api/undo/:id", { params, body: {} }).then(dismiss));
  return (
    <div class="panel worktree-offer">
      <div class="stack">
        <p role="status">
          Removed the worktree of <strong>{visibleText(props.removal.offer.branch)}</strong>.
        </p>
        <TaskFailure task={undo} />
        <div>
          <Button held={undo.busy()} onClick={() => undo.run()}>
            Undo
          </Button>
          <Button variant="quiet" onClick={dismiss}>
            Dismiss
          </Button>
        </div>
      </div>
    </div>
  );
}

/** The worktrees that no session uses any more: all of them, or that of one session. */
export function WorktreeOffers(props: { sessionId?: string }): JSX.Element {
  const isShown = ({ sessionId }: WorktreeOffer): boolean => sessionId === (props.sessionId ?? sessionId);
  return (
    <Show when={may("full")}>
      <For each={live.worktreeOffers.filter(isShown)}>{(offer) => <Offer offer={offer} />}</For>
      <For each={removals().filter(({ offer }) => isShown(offer))}>
        {(removal) => <Removed removal={removal} />}
      </For>
    </Show>
  );
}
