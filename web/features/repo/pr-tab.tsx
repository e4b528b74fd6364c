import GitPullRequest from "lucide-solid/icons/git-pull-request";
import { createEffect, createMemo, createSignal, Index, type JSX, on, Show } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { PR_POLL_MS } from "../../../shared/repo/limits.ts";
import type { Check, PrLookup, PullRequest } from "../../../shared/repo/model.ts";
import { failedCheckPrompt } from "../../../shared/repo/prompts.ts";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { member } from "../../client/store.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Badge, ErrorNotice } from "../../ui/notice.tsx";
import { Empty, Loading } from "../../ui/page.tsx";
import { randomId } from "../../ui/random-id.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { CHECK_LOOKS, CheckIcon } from "./check-icon.tsx";
import { useRepo } from "./context.ts";
import { OutLink } from "./parts.tsx";
import { PrForm } from "./pr-form.tsx";

const STATES = {
  open: ["good", "Open"],
  draft: ["neutral", "Draft"],
  merged: ["neutral", "Merged"],
  closed: ["bad", "Closed"],
  approved: ["good", "Approved"],
  "changes-requested": ["bad", "Changes requested"],
  required: ["waiting", "Review required"],
} as const;

const PROBLEMS: Record<NonNullable<PrLookup["problem"]>["kind"], string> = {
  "no-branch": "Not on a branch",
  "not-github": "Not on GitHub",
  "gh-missing": "gh is missing",
  "logged-out": "gh is logged out",
  failed: "GitHub could not be asked",
};

function StateBadge(props: { state: keyof typeof STATES }): JSX.Element {
  return <Badge tone={STATES[props.state][0]}>{STATES[props.state][1]}</Badge>;
}

function CheckRow(props: { pullRequest: number; check: Check }): JSX.Element {
  const { params } = useRepo();
  const run = createMemo(() => JSON.stringify(props.check));
  // One id for each run of the check, so that a second tap after a lost reply sends nothing twice.
  const id = createMemo(on(run, () => randomId()));
  const [sentId, setSentId] = createSignal<string>();
  const send = createAction(async () => {
    const body = { id: id(), text: failedCheckPrompt(props.pullRequest, props.check), agentOnly: true };
    await api("POST /api/sessions/:id/prompt", { params, body });
    setSentId(body.id);
  });
  return (
    <li class="repo-check">
      <CheckIcon state={props.check.state} />
      <p>
        {visibleText(props.check.name)}
        <small>{CHECK_LOOKS[props.check.state].word}</small>
      </p>
      <Show when={props.check.state === "failed"}>
        <Button held={send.busy() || sentId() === id()} onClick={() => send.run()}>
          {sentId() === id() ? "Sent" : "Ask to fix"}
        </Button>
      </Show>
      <OutLink href={props.check.url} label={`Details of ${props.check.name}`} />
      <ErrorNotice message={send.error()} />
    </li>
  );
}

function PrView(props: { pr: PullRequest }): JSX.Element {
  return (
    <>
      <div class="repo-branch">
        <h2>
          {visibleText(props.pr.title)} <span class="muted">#{props.pr.number}</span>
        </h2>
        <OutLink href={props.pr.url} label="Open on GitHub" />
      </div>
      <p class="repo-states">
        <StateBadge state={props.pr.state} />
        <Show when={props.pr.review}>{(review) => <StateBadge state={review()} />}</Show>
        <small>into {visibleText(props.pr.base)}</small>
      </p>
      <ul class="panel" aria-label="Checks">
        <Index each={props.pr.checks} fallback={<li class="row muted">No checks have been reported.</li>}>
          {(check) => <CheckRow pullRequest={props.pr.number} check={check()} />}
        </Index>
      </ul>
    </>
  );
}

export function PrTab(): JSX.Element {
  const { params } = useRepo();
  let asked = 0;
  // Opening the tab asks GitHub afresh. After that, an answer that another page got will do.
  const lookup = createQuery(
    () => api("GET /api/sessions/:id/pr", { params, query: { recent: String(asked++ > 0) } }),
    PR_POLL_MS,
  );
  const summary = createMemo(() => JSON.stringify(member("repos", params.id)));
  createEffect(on(summary, lookup.reload, { defer: true }));
  const pr = (): PullRequest | null | undefined => lookup.value()?.pr;
  const problem = (): PrLookup["problem"] | undefined => lookup.value()?.problem;
  const mayCreate = (): boolean =>
    !["open", "draft"].includes(pr()?.state ?? "") && (!problem() || Boolean(pr()));
  return (
    <div class="repo-scroll stack padded">
      <ErrorNotice message={lookup.error() ?? (pr() && problem()?.message)} />
      <Show when={lookup.value()} fallback={lookup.error() ? null : <Loading />}>
        <Show when={pr()}>{(found) => <PrView pr={found()} />}</Show>
        <Show when={!pr() && problem()}>
          {(why) => (
            <Empty icon={<GitPullRequest />} title={PROBLEMS[why().kind]}>
              <p>
                <Sentence text={why().message} />
              </p>
            </Empty>
          )}
        </Show>
        <Show when={mayCreate()}>
          <PrForm onMade={lookup.set} />
        </Show>
      </Show>
    </div>
  );
}
