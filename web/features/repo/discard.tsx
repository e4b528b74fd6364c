import Trash from "lucide-solid/icons/trash";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { Shown } from "../../../shared/repo/contract.ts";
import { api } from "../../client/client.ts";
import { explain, runJob } from "../../client/jobs.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { createDraft } from "../../ui/draft.ts";
import { useRepo } from "./context.ts";
import { PathName, Toast } from "./parts.tsx";
import { createTask, TaskFailure } from "./task.tsx";

interface Discarded {
  path: string;
  undo: string;
}

/** Asks before a discard, and then offers to undo it until the offer is dismissed. */
export function createDiscarding(): { ask(file: Shown): void; View(): JSX.Element } {
  const { params, root, changes } = useRepo();
  const [asked, setAsked] = createSignal<Shown>();
  const [discarded, setDiscarded] = createDraft<Discarded[]>(`discarded:${root()}`, []);
  const dismiss = (one: Discarded): void => setDiscarded(discarded().filter((other) => other !== one));

  async function discard(file: Shown): Promise<void> {
    const send = (job: string) => api("POST /api/sessions/:id/discard", { params, body: { ...file, job } });
    const { undo } = await runJob(send).catch(explain);
    setDiscarded([...discarded(), { path: file.path, undo }]);
    await changes.reload();
  }
  const undo = createTask(async (one: Discarded) => {
    await runJob((job) =>
      api("POST /api/sessions/:id/undo-discard", { params, body: { undo: one.undo, job } }),
    );
    dismiss(one);
    await changes.reload();
  });

  const View = (): JSX.Element => (
    <>
      <div class="repo-undo">
        <For each={discarded()}>
          {(one) => (
            <Toast
              icon={<Trash />}
              action={<Button onClick={() => undo.run(one)}>Undo</Button>}
              onClose={() => dismiss(one)}
            >
              Discarded <PathName path={one.path} />
            </Toast>
          )}
        </For>
        <Show when={discarded().length}>
          <TaskFailure task={undo} />
        </Show>
      </div>
      <Show keyed when={asked()}>
        {(file) => (
          <FormDialog
            title="Discard these changes?"
            action="Discard"
            danger
            onSubmit={() => discard(file)}
            onClose={() => setAsked()}
          >
            <p>
              <PathName path={file.path} /> goes back to how it is in the last commit, or is deleted if it is
              new. You can undo this.
            </p>
          </FormDialog>
        )}
      </Show>
    </>
  );
  return { ask: ({ path, version }) => setAsked({ path, version }), View };
}
