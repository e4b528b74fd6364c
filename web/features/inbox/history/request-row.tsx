import { createSignal, type JSX, Show } from "solid-js";
import type { Item } from "../../../../shared/inbox/contract.ts";
import type { PastPrompt } from "../../../../shared/inbox/history/contract.ts";
import { formatDuration } from "../../../../shared/platform/duration.ts";
import { api } from "../../../client/client.ts";
import { createQuery } from "../../../client/query.ts";
import { Diff } from "../../../ui/diff.tsx";
import { Markdown } from "../../../ui/markdown.tsx";
import { Badge, ErrorNotice, type Tone } from "../../../ui/notice.tsx";
import { Code, Visible } from "../../../ui/visible.tsx";
import { folderName } from "../../sessions/describe.ts";

const TONES: Record<PastPrompt["verdict"], Tone> = {
  allowed: "good",
  denied: "bad",
  other: "neutral",
  none: "neutral",
};

function showWhole({ detail }: Item): JSX.Element {
  if ("markdown" in detail) return <Markdown text={detail.markdown} />;
  if ("questions" in detail) return detail.questions.map(({ question }) => <Code text={question} />);
  if ("gate" in detail) return <Code text={detail.gate.question} />;
  if ("message" in detail) return <Code text={detail.message} />;
  if (!("action" in detail)) return <Code text={detail.text} />;
  const { action, fields } = detail;
  return [
    "hunks" in action && <Diff path={action.path} hunks={action.hunks} />,
    "command" in action && <Code text={action.command} />,
    "url" in action && <Code text={action.url} />,
    "text" in action && <Code text={action.text} />,
    fields.map(({ name, value }) => <Code text={`${name}: ${value}`} />),
  ];
}

function Whole(props: { request: PastPrompt }): JSX.Element {
  const whole = createQuery(() => api("GET /api/inbox/:id", { params: { id: props.request.id } }));
  return (
    <div class="stack">
      <Show keyed when={whole.value()?.item}>
        {showWhole}
      </Show>
      <Show when={!props.request.byRule && whole.value()?.item.outcome?.answer.message}>
        {(message) => (
          <p>
            Your note: <Visible text={message()} />
          </p>
        )}
      </Show>
      <ErrorNotice message={whole.error()} />
      <Show when={props.request.session}>
        <small>
          {props.request.session} · <Visible text={props.request.cwd ?? ""} />
        </small>
      </Show>
    </div>
  );
}

/** Opens to show the whole request. */
export function RequestRow(props: { request: PastPrompt }): JSX.Element {
  const { title, verdict, answer, note, by, byRule, waitedMs, createdAt, cwd } = props.request;
  const [open, setOpen] = createSignal(false);
  const when = new Date(createdAt).toLocaleString([], {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  const facts = [when, cwd && folderName(cwd), !byRule && `waited ${formatDuration(waitedMs)}`];
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <span class="truncate">{title}</span>
          <span class="history-answer">
            <Badge tone={TONES[verdict]}>{answer}</Badge>
            {by && <small>{byRule ? `by rule: ${by}` : `on ${by}`}</small>}
          </span>
          {note && <small>“{note}”</small>}
          <small>{facts.filter(Boolean).join(" · ")}</small>
        </summary>
        <Show when={open()}>
          <Whole request={props.request} />
        </Show>
      </details>
    </li>
  );
}
