import { type JSX, Show } from "solid-js";
import { counted } from "../../../shared/platform/counted.ts";
import { MAX_PR_BODY_CHARACTERS, MAX_PR_TITLE_CHARACTERS } from "../../../shared/repo/limits.ts";
import type { PrLookup, Review } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { runJob } from "../../client/jobs.ts";
import { Button } from "../../ui/button.tsx";
import { createDraft } from "../../ui/draft.ts";
import { Choice, TextArea, TextField } from "../../ui/fields.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";
import { useRepo } from "./context.ts";
import { BranchSelect } from "./parts.tsx";
import { createReview } from "./review-query.ts";
import { createTask, TaskFailure } from "./task.tsx";

interface Typed {
  title?: string;
  body?: string;
  draft?: boolean;
}

/** GitHub knows a branch by its bare name. */
function onGitHub({ remote }: Review, name: string): string {
  return name.startsWith(`${remote}/`) ? name.slice(`${remote}/`.length) : name;
}

export function PrForm(props: { onMade(lookup: PrLookup): void }): JSX.Element {
  const { params, root, changes } = useRepo();
  const review = createReview();
  const untouched: Typed = {};
  const [typed, setTyped] = createDraft(`pr:${root()}`, untouched);
  const subjects = (): string[] => (review.value()?.commits ?? []).map(({ subject }) => subject).reverse();
  const title = (): string => typed().title ?? subjects()[0]?.slice(0, MAX_PR_TITLE_CHARACTERS) ?? "";
  const body = (): string => typed().body ?? (subjects().length > 1 ? `- ${subjects().join("\n- ")}` : "");
  const base = (): string => {
    const value = review.value();
    return value?.base ? onGitHub(value, value.base) : "";
  };
  const bases = (value: Review): string[] =>
    [...new Set(value.branches.map((name) => onGitHub(value, name)))].filter(
      (name) => name !== changes.value()?.branch,
    );
  const choose = ({ branches, remote }: Review, name: string): void =>
    review.chooseBase(branches.includes(`${remote}/${name}`) ? `${remote}/${name}` : name);
  const isOnBase = (): boolean => base() === changes.value()?.branch;

  const create = createTask(async () => {
    const request = { title: title(), body: body(), base: base() || undefined, draft: typed().draft };
    props.onMade(
      await runJob((job) => api("POST /api/sessions/:id/pr", { params, body: { ...request, job } })),
    );
    setTyped(untouched);
  });
  const isReady = (): boolean => Boolean(subjects().length && title().trim()) && !isOnBase();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isReady()) create.run();
  }
  function outlook(): string {
    if (isOnBase()) return "This is the base branch itself. Switch to another, or choose another base.";
    if (!subjects().length) return "This branch has no commits of its own yet.";
    return `The branch is pushed first, with ${counted(subjects().length, "commit")}.`;
  }
  return (
    <form class="stack" onSubmit={submit}>
      <h2>New pull request</h2>
      <ErrorNotice message={review.error()} />
      <Show when={review.value()}>
        {(value) => (
          <>
            <BranchSelect
              label="Into"
              options={bases(value())}
              value={base()}
              onValue={(name) => choose(value(), name)}
            />
            <TextField
              label="Title"
              maxLength={MAX_PR_TITLE_CHARACTERS}
              value={title()}
              onValue={(title) => setTyped({ ...typed(), title })}
            />
            <TextArea
              label="Description"
              maxLength={MAX_PR_BODY_CHARACTERS}
              value={body()}
              onValue={(body) => setTyped({ ...typed(), body })}
            />
            <Choice
              type="checkbox"
              label="Open as a draft"
              checked={Boolean(typed().draft)}
              onChecked={(draft) => setTyped({ ...typed(), draft })}
            />
            <TaskFailure task={create} />
            <Button type="submit" variant="primary" held={!isReady() || create.busy()}>
              {create.busy() ? "Creating…" : "Create pull request"}
            </Button>
            <small>{outlook()}</small>
          </>
        )}
      </Show>
    </form>
  );
}
