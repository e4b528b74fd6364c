import { type JSX, Show } from "solid-js";
import { counted } from "../../../shared/platform/counted.ts";
import { MAX_COMMIT_MESSAGE_CHARACTERS } from "../../../shared/repo/limits.ts";
import type { WorkingFile } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { ApiError } from "../../client/http.ts";
import { runJob } from "../../client/jobs.ts";
import { Button } from "../../ui/button.tsx";
import { createDraft } from "../../ui/draft.ts";
import { TextArea } from "../../ui/fields.tsx";
import { useRepo } from "./context.ts";
import { submitOnCommandEnter } from "./parts.tsx";
import { createTask, TaskFailure } from "./task.tsx";
import type { Ticks } from "./ticks.ts";

interface CommitFormProps {
  ticks: Ticks;
  /** These ticked files are no longer as they were shown. */
  onMoved(files: WorkingFile[]): void;
  onDone(what: string): void;
}

export function CommitForm(props: CommitFormProps): JSX.Element {
  const { params, root, changes } = useRepo();
  const [message, setMessage] = createDraft(`commit:${root()}`, "");
  const count = (): number => props.ticks.shown().length;
  const commit = createTask(async () => {
    const files = props.ticks.shown();
    const body = { message: message(), files };
    try {
      const made = await runJob((job) =>
        api("POST /api/sessions/:id/commit", { params, body: { ...body, job } }),
      );
      setMessage("");
      props.ticks.remove(files);
      props.onDone(`Committed ${counted(files.length, "file")} as ${made.commit.slice(0, 7)}.`);
    } catch (failure) {
      const moved = failure instanceof ApiError && failure.code === "changes_moved";
      if (moved) props.onMoved((failure.body as { files: WorkingFile[] }).files);
      throw failure;
    } finally {
      await changes.reload();
    }
  });
  const isReady = (): boolean => Boolean(count() && message().trim());
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isReady()) commit.run();
  }
  return (
    <Show when={count() || commit.error()}>
      <form class="repo-foot" onSubmit={submit}>
        <TaskFailure task={commit} />
        <TextArea
          label="Commit message"
          maxLength={MAX_COMMIT_MESSAGE_CHARACTERS}
          value={message()}
          onValue={setMessage}
          onKeyDown={submitOnCommandEnter}
        />
        <Button type="submit" variant="primary" held={!isReady() || commit.busy()}>
          {commit.busy() ? "Committing…" : `Commit ${counted(count(), "file")}`}
        </Button>
      </form>
    </Show>
  );
}
