import GitCommitHorizontal from "lucide-solid/icons/git-commit-horizontal";
import { For, type JSX, Show } from "solid-js";
import type { Loop, Round, Run } from "../../shared/loop/contract.ts";
import { api } from "../api/client.ts";
import { createQuery } from "../api/requests.ts";
import { Markdown } from "../ui/markdown.tsx";
import { Badge, ErrorNotice } from "../ui/notice.tsx";
import { Visible } from "../ui/visible.tsx";
import { Fold } from "./fold.tsx";
import { Runs } from "./runs.tsx";

const CRITERIA = { met: "Criteria met", not_met: "Criteria not met", cannot_tell: "Cannot tell" };

function Document(props: { loopId: string; path: string }): JSX.Element {
  const { value, error } = createQuery(() =>
    api("GET /api/loops/:id/document", { params: { id: props.loopId }, query: { path: props.path } }),
  );
  return (
    <>
      <ErrorNotice message={error()} />
      <Show when={value()}>{(loaded) => <Markdown text={loaded().markdown} />}</Show>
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
        {props.round.failedOnDevice && <Badge tone="bad">Failed on the device</Badge>}
        {props.round.verdict === "accept" && !props.round.failedOnDevice && (
          <Badge tone="good">Accepted</Badge>
        )}
        {props.round.verdict === "revise" && <Badge tone="neutral">Sent back</Badge>}
      </div>
      <For each={props.round.documents}>
        {(path) => (
          <Fold summary={<DocumentName round={props.round} path={path} />}>
            <Document loopId={props.loopId} path={path} />
          </Fold>
        )}
      </For>
      <Show when={props.round.commits.length}>
        <ul class="loop-commits" aria-label="Commits">
          <For each={props.round.commits}>
            {({ hash, subject }) => (
              <li>
                <GitCommitHorizontal />
                <span>
                  <Visible text={subject} />
                </span>
                <code>{hash.slice(0, 7)}</code>
              </li>
            )}
          </For>
        </ul>
      </Show>
      <Show when={props.runs.length}>
        <Runs runs={props.runs} />
      </Show>
    </li>
  );
}

/** The ticket and its rounds, newest first. */
export function Timeline(props: { loop: Loop; rounds: Round[]; runs: Run[] }): JSX.Element {
  const { loop } = props;
  const runsOf = ({ round }: Round): Run[] =>
    props.runs.filter((run) => run.ticket === loop.baton.ticket && run.round === round);
  return (
    <Show when={loop.baton.ticket} keyed>
      {(ticket) => (
        <>
          <div class="panel">
            <Fold summary={<strong class="truncate">{ticket}</strong>}>
              <Document loopId={loop.id} path={`tickets/${ticket}/ticket.md`} />
            </Fold>
          </div>
          <ol class="loop-rounds">
            <For each={props.rounds.map(({ round }) => round).reverse()}>
              {(number) => (
                <Show when={props.rounds.find(({ round }) => round === number)}>
                  {(round) => <RoundPanel loopId={loop.id} round={round()} runs={runsOf(round())} />}
                </Show>
              )}
            </For>
          </ol>
        </>
      )}
    </Show>
  );
}
