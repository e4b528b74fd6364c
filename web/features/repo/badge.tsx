import "./badge.css";
import GitBranch from "lucide-solid/icons/git-branch";
import GitPullRequest from "lucide-solid/icons/git-pull-request";
import { createRoot, type JSX, onCleanup, Show } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { PR_POLL_MS } from "../../../shared/repo/limits.ts";
import type { RepoSummary } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { fresh, member } from "../../client/store.ts";
import { CheckIcon } from "./check-icon.tsx";

let badges = 0;
let stopPolling: () => void;

/** The server looks nothing up unless a page shows it. However many badges there are, one poll runs. */
export function keepCurrent(): void {
  if (badges++ === 0)
    stopPolling = createRoot((dispose) => {
      createQuery(async () => !document.hidden && fresh() && api("POST /api/repos/refresh"), PR_POLL_MS);
      return dispose;
    });
  onCleanup(() => --badges || stopPolling());
}

function PullRequestChip(props: { pr: NonNullable<RepoSummary["pr"]> }): JSX.Element {
  const checks = (): typeof props.pr.checks =>
    /merged|closed/.test(props.pr.state) ? null : props.pr.checks;
  const label = (): string =>
    `Pull request ${props.pr.number}, ${props.pr.state}${checks() ? `, checks ${checks()}` : ""}`;
  return (
    <span class="repo-chip" role="img" aria-label={label()} title={label()}>
      <GitPullRequest />#{props.pr.number}
      {props.pr.state === "open" ? "" : ` ${props.pr.state}`}
      <Show when={checks()}>{(state) => <CheckIcon state={state()} />}</Show>
    </span>
  );
}

/** A session's branch, with its pull request and checks. Nothing outside a repository. */
export function RepoBadge(props: { sessionId: string }): JSX.Element {
  keepCurrent();
  return (
    <Show when={member("repos", props.sessionId)}>
      {(repo) => (
        <span class="repo-badge">
          <GitBranch />
          <span class="truncate">
            {repo().blocked ? "folder does not respond" : visibleText(repo().branch ?? "detached")}
          </span>
          <Show when={repo().pr}>{(pr) => <PullRequestChip pr={pr()} />}</Show>
        </span>
      )}
    </Show>
  );
}
