import GitCommitHorizontal from "lucide-solid/icons/git-commit-horizontal";
import { createMemo, For, Index, type JSX, Show } from "solid-js";
import type { Round, Run } from "../../../shared/loop/contract.ts";
import { describeVerdict } from "../../../shared/loop/describe.ts";
import { PAGE_REFRESH_MS } from "../../../shared/loop/limits.ts";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { Badge, ErrorNotice } from "../../ui/notice.tsx";
import { Visible } from "../../ui/visible.tsx";
import { AttachedFiles } from "./attached-files.tsx";
import { Fold } from "./fold.tsx";
import { withLocalTimes } from "./moment.ts";
import { Runs } from "./runs.tsx";

const CRITERIA = { met: "Criteria met", not_met: "Criteria not met", cannot_tell: "Cannot tell" };

function Document(props: { loopId: string; path: string }): JSX.Element {
  const { value, error } = createQuery(
    () => api("GET /api/loops/:id/document", { params: { id: props.loopId }, query: { path: props.path } }),
    PAGE_REFRESH_MS,
  );
  const markdown = createMemo(() => value()?.markdown);
  return (
    <>
      <ErrorNotice message={error()} />
      <Show when={markdown()}>
        {(text) => <Markdown text={props.path.endsWith("/gates.md") ? withLocalTimes(text()) : text()} />}
      </Show>
    </>
  );
}

function DocumentName(props: { round: Round; path: string }): JSX.Element {
  const name = props.path.replace(/^.*\/|\.md$/g, "");
  const finding = (): Round["recounted"] =>
    ({ report: props.round.claimed, recount: props.round.recounted })[name];
  return (
    <>
      <span class="loop-document">{name}</span>
      <Show when={finding()}>{(found) => <small>{CRITERIA[found()]}</small>}</Show>
    </>
  );
}

function RoundPanel(props: { loopId: string; round: Round; runs: Run[] }): JSX.Element {
  return (
    <li class="panel loop-round" aria-label={`Round ${props.round.round}`}>
      <div class="row">
        <h3>Round {props.round.round}</h3>
        {props.round.overturned && <Badge tone="bad">Overturned</Badge>}
        <Show when={describeVerdict(props.round)}>
          {(verdict) => <Badge tone={verdict().tone}>{verdict().label}</Badge>}
        </Show>
      </div>
      <For each={props.round.documents}>
        {(path) => (
          <Fold summary={<DocumentName round={props.round} path={path} />}>
            <Document loopId={props.loopId} path={path} />
          </Fold>
        )}
      </For>
      <AttachedFiles loopId={props.loopId} paths={props.round.attachments} />
      <Show when={props.round.commits.length}>
        <ul class="loop-commits" aria-label="Commits">
          <Index each={props.round.commits}>
            {(commit) => (
              <li>
                <GitCommitHorizontal />
                <span>
                  <Visible text={commit().subject} />
                </span>
                <code>{commit().hash.slice(0, 7)}</code>
              </li>
            )}
          </Index>
        </ul>
      </Show>
      <Show when={props.runs.length}>
        <Runs runs={props.runs} />
      </Show>
    </li>
  );
}

interface TimelineProps {
  loopId: string;
  /** The same for the timeline's whole life. */
  ticket: string;
  label: string;
  rounds: Round[];
  runs: Run[];
}

/** A ticket and its rounds, newest first. */
export function Timeline(props: TimelineProps): JSX.Element {
  const { loopId, ticket } = props;
  const runsOf = ({ round }: Round): Run[] =>
    props.runs.filter((run) => run.ticket === ticket && run.round === round);
  return (
    <>
      <div class="panel">
        <Fold summary={<strong class="truncate">{props.label}</strong>}>
          <Document loopId={loopId} path={`tickets/${ticket}/ticket.md`} />
        </Fold>
      </div>
      <ol class="loop-rounds">
        <For each={props.rounds.map(({ round }) => round).reverse()}>
          {(number) => (
            <Show when={props.rounds.find(({ round }) => round === number)}>
              {(round) => <RoundPanel loopId={loopId} round={round()} runs={runsOf(round())} />}
            </Show>
          )}
        </For>
      </ol>
    </>
  );
}
