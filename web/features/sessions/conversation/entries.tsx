import Check from "lucide-solid/icons/check";
import { For, type JSX, Show } from "solid-js";
import type { Entry, EntryOf, Excerpt } from "../../../../shared/sessions/conversation/contract.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { Diff } from "../../../ui/diff.tsx";
import { Markdown } from "../../../ui/markdown.tsx";
import { Badge, ErrorNotice } from "../../../ui/notice.tsx";
import { Loading } from "../../../ui/page.tsx";
import { Code, Visible } from "../../../ui/visible.tsx";
import { Cut, Fold } from "./parts.tsx";
import { createReading, type Reading } from "./reading.ts";

interface Context {
  sessionId: string;
  reading: Reading;
}

function Literal(props: { of: Excerpt }): JSX.Element {
  return (
    <Show when={props.of.text}>
      <Code text={props.of.text} />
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
          {(diff) => (
            <>
              <Diff path={diff().path} hunks={diff().hunks} />
              <Cut count={diff().cutLines} unit="lines" />
            </>
          )}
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
          <Visible text={entry.text} />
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
      <Show when={props.reading.entries()} fallback={props.reading.error() ? null : <Loading />}>
        <For each={props.reading.entries()} fallback={props.reading.hasEarlier() ? null : props.fallback}>
          {(entry) => (
            <div class="entry" data-kind={entry.kind}>
              {render(entry, props)}
            </div>
          )}
        </For>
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
