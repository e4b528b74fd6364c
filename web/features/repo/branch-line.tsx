import ArrowUp from "lucide-solid/icons/arrow-up";
import GitBranch from "lucide-solid/icons/git-branch";
import GitMerge from "lucide-solid/icons/git-merge";
import { type JSX, Show } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Changes } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { runJob } from "../../client/jobs.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useRepo } from "./context.ts";
import { createTask, TaskFailure } from "./task.tsx";

/** A branch begun from `origin/main` follows that until it is first pushed under its own name. */
function ownUpstream({ branch, upstream }: Changes): Changes["upstream"] {
  return upstream?.name.endsWith(`/${branch}`) ? upstream : null;
}

function standing(changes: Changes): string {
  if (!changes.head) return "No commits yet";
  if (!changes.branch) return `At ${changes.head.slice(0, 7)}, on no branch`;
  const upstream = ownUpstream(changes);
  if (!upstream) return "Not pushed yet";
  const gaps = [
    upstream.ahead && `${upstream.ahead} ahead of`,
    upstream.behind && `${upstream.behind} behind`,
  ];
  return `${gaps.filter(Boolean).join(" and ") || "Level with"} ${visibleText(upstream.name)}`;
}

export function BranchLine(props: { changes: Changes; onDone(what: string): void }): JSX.Element {
  const { params, changes } = useRepo();
  const push = createTask(async () => {
    const { to } = await runJob((job) => api("POST /api/sessions/:id/push", { params, body: { job } }));
    await changes.reload();
    props.onDone(`Pushed to ${visibleText(to)}.`);
  });
  return (
    <div class="repo-top">
      <div class="repo-branch">
        <GitBranch />
        <p>
          <strong>{visibleText(props.changes.branch ?? "Detached HEAD")}</strong>
          <small>{standing(props.changes)}</small>
        </p>
        <Show when={props.changes.branch && props.changes.head}>
          <Button held={push.busy() || ownUpstream(props.changes)?.ahead === 0} onClick={() => push.run()}>
            <ArrowUp />
            {push.busy() ? "Pushing…" : "Push"}
          </Button>
        </Show>
      </div>
      <TaskFailure task={push} />
      <Show when={props.changes.operation}>
        {(operation) => (
          <Notice tone="waiting" icon={<GitMerge />}>
            A {operation()} is in progress. Finish it in the terminal, with{" "}
            <code>git {operation()} --continue</code> or <code>--abort</code>.
          </Notice>
        )}
      </Show>
    </div>
  );
}
