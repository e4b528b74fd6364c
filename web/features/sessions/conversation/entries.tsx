import Check from "lucide-solid/icons/check";
import { createMemo, For, type JSX, Match, Show, Switch } from "solid-js";
import type { Entry, EntryOf, Excerpt } from "../../../../shared/sessions/conversation/contract.ts";
import { ownerName } from "../../../client/machines.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { CopyableCode } from "../../../ui/copyable-code.tsx";
import { TextWithFiles } from "../../../ui/file-link.tsx";
import { Markdown } from "../../../ui/markdown.tsx";
import { Badge, ErrorNotice } from "../../../ui/notice.tsx";
import { Loading } from "../../../ui/page.tsx";
import { Visible } from "../../../ui/visible.tsx";
import { describeCalls } from "./describe-calls.ts";
import { AppliedDiff, Cut, Fold } from "./parts.tsx";
import { Picture } from "./picture.tsx";
import { createReading, type Reading } from "./reading.ts";
import type { Row } from "./rows.ts";
import { TurnFiles } from "./turn-files.tsx";

interface Context {
  sessionId: string;
  reading: Reading;
}

function Literal(props: { of: Excerpt }): JSX.Element {
  return (
    <Show when={props.of.text}>
      <CopyableCode text={props.of.text} />
      <Cut count={props.of.cut} />
    </Show>
  );
}

function Prose(props: { of: Excerpt }): JSX.Element {
  return (
    <>
      <Markdown text={props.of.text} />
      <Cut count={props.of.cut} />
    </>
  );
}

function Subagent(props: { sessionId: string; callId: string; fallback: JSX.Element }): JSX.Element {
  const reading = createReading({ sessionId: props.sessionId, subagent: props.callId });
  return (
    <div class="subagent">
      <Entries sessionId={props.sessionId} reading={reading} fallback={props.fallback} />
    </div>
  );
}

function Call(props: Context & { call: EntryOf<"call"> }): JSX.Element {
  const result = (): EntryOf<"result"> | undefined => props.reading.resultOf(props.call.callId);
  const status = (
    <Show when={result()}>
      <Show when={result()?.failed} fallback={<Check class="fold-done" role="img" aria-label="Done" />}>
        <Badge tone="bad">Failed</Badge>
      </Show>
    </Show>
  );
  const plain = (): JSX.Element => (
    <>
      <Literal of={props.call} />
      <Show when={result()} fallback={<small>No result yet.</small>}>
        {(known) => <Literal of={known()} />}
      </Show>
    </>
  );
  return (
    <Fold title={props.call.title} status={status}>
      <Show
        when={!props.call.subagent}
        fallback={<Subagent sessionId={props.sessionId} callId={props.call.callId} fallback={plain()} />}
      >
        <Show when={result()?.diff} fallback={plain()}>
          {(diff) => <AppliedDiff of={diff()} />}
        </Show>
      </Show>
    </Fold>
  );
}

function render(entry: Entry, context: Context): JSX.Element {
  switch (entry.kind) {
    case "prompt":
      return (
        <p title={entry.at ? new Date(entry.at).toLocaleString() : undefined}>
          <TextWithFiles text={entry.text} />
          <Cut count={entry.cut} />
        </p>
      );
    case "reply":
      return <Prose of={entry} />;
    case "thinking":
      return (
        <Fold title="Thinking">
          <Prose of={entry} />
        </Fold>
      );
    case "call":
      return <Call sessionId={context.sessionId} reading={context.reading} call={entry} />;
    case "picture":
      return <Picture reading={context.reading} of={entry} />;
    case "rewind":
      return <small>Rewound. It goes on from before the messages marked as taken back.</small>;
    case "note":
      if (entry.failed) return <ErrorNotice message={entry.text || entry.title} />;
      return (
        <Show when={entry.text} fallback={<small>{entry.title}</small>}>
          <Fold title={entry.title} open={entry.open}>
            <Literal of={entry} />
          </Fold>
        </Show>
      );
    default:
      return null;
  }
}

function Calls(props: Context & { entries: Entry[] }): JSX.Element {
  const calls = createMemo(() =>
    props.entries.filter((entry): entry is EntryOf<"call"> => entry.kind === "call"),
  );
  const failures = (): number =>
    calls().filter(({ callId }) => props.reading.resultOf(callId)?.failed).length;
  const unanswered = (): string | undefined =>
    calls().findLast(({ callId }) => !props.reading.resultOf(callId))?.title;
  return (
    <div class="calls">
      <Fold
        title={describeCalls(calls(), props.reading.resultOf)}
        status={
          <Show when={failures()}>
            <Badge tone="bad">{failures()} failed</Badge>
          </Show>
        }
      >
        <For each={props.entries.filter(({ kind }) => kind !== "picture")}>
          {(entry) => render(entry, props)}
        </For>
      </Fold>
      <Show when={unanswered()}>
        <small class="truncate">No result yet: {unanswered()}</small>
      </Show>
      <For each={props.entries.filter(({ kind }) => kind === "picture")}>
        {(entry) => render(entry, props)}
      </For>
    </div>
  );
}

function RowView(props: Context & { first: Entry }): JSX.Element {
  const { first } = props;
  // A row that has just gone keeps its last value until it is removed.
  const row = createMemo<Row | undefined>((last) => props.reading.rows()?.get(first) ?? last);
  const rowOf = <Kind extends Row["kind"]>(kind: Kind): (Row & { kind: Kind }) | undefined =>
    row()?.kind === kind ? (row() as Row & { kind: Kind }) : undefined;
  return (
    <div
      class="entry"
      classList={{ rewound: row()?.isRewound, sent: first.kind === "picture" && first.sent }}
      data-kind={rowOf("entry") ? first.kind : row()?.kind}
    >
      <Switch fallback={render(first, props)}>
        <Match when={rowOf("calls")}>
          {(calls) => <Calls sessionId={props.sessionId} reading={props.reading} entries={calls().entries} />}
        </Match>
        <Match when={rowOf("files")}>
          {(turn) => (
            <TurnFiles sessionId={props.sessionId} files={turn().files} isPartial={turn().isPartial} />
          )}
        </Match>
      </Switch>
      <Show when={row()?.isRewound && (first.kind === "prompt" || first.kind === "reply")}>
        <small class="taken-back">Taken back</small>
      </Show>
    </div>
  );
}

/** What has been loaded of a conversation, under a button for what came before. */
export function Entries(props: Context & { fallback: JSX.Element }): JSX.Element {
  const earlier = createAction(props.reading.loadEarlier);
  return (
    <>
      <Show when={props.reading.hasEarlier()}>
        <Button variant="quiet" held={earlier.busy()} onClick={earlier.run}>
          Show earlier messages
        </Button>
        <ErrorNotice message={earlier.error()} />
      </Show>
      <Show
        when={props.reading.rows()}
        fallback={props.reading.error() ? null : <Loading from={ownerName(props.sessionId)} />}
      >
        {(rows) => (
          <For each={[...rows().keys()]} fallback={props.reading.hasEarlier() ? null : props.fallback}>
            {(first) => <RowView sessionId={props.sessionId} reading={props.reading} first={first} />}
          </For>
        )}
      </Show>
      <For each={props.reading.queued()}>
        {(prompt) => (
          <div class="entry" data-kind="queued">
            <p>
              <Visible text={prompt.text} />
              <Cut count={prompt.cut} />
            </p>
            <small>Queued</small>
          </div>
        )}
      </For>
      <ErrorNotice message={props.reading.error()} />
    </>
  );
}
