import "./activity.css";
import { For, type JSX, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { visibleText } from "../../../../shared/platform/visible-text.ts";
import type { ReplyOf } from "../../../../shared/routes.ts";
import type { RunningTool } from "../../../../shared/sessions/conversation/contract.ts";
import { api } from "../../../client/client.ts";
import { may } from "../../../client/device.ts";
import { pendingItems } from "../../../client/pending-items.ts";
import { member } from "../../../client/store.ts";
import { Elapsed } from "../../../ui/elapsed.tsx";
import { Markdown } from "../../../ui/markdown.tsx";
import { ErrorNotice } from "../../../ui/notice.tsx";
import { Loading, Section } from "../../../ui/page.tsx";
import { follow } from "./follow.ts";
import { McpPanel } from "./mcp-panel.tsx";

type Told = ReplyOf<"GET /api/sessions/:id/activity">;

function Running(props: { sessionId: string; tools: RunningTool[] }): JSX.Element {
  const asks = ({ title }: RunningTool): boolean =>
    pendingItems().some((item) => item.sessionId === props.sessionId && item.title === title);
  return (
    <Section title="Now">
      <ul class="panel">
        <For
          each={props.tools}
          fallback={<li class="row muted">{member("sessions", props.sessionId)?.reason}</li>}
        >
          {(tool) => (
            <li class="row">
              <span>
                {tool.title}
                {tool.subagent && <small>Subagent: {visibleText(tool.subagent.type)}</small>}
                {asks(tool) && <small>Waiting for your answer</small>}
              </span>
              <Elapsed since={tool.since} />
            </li>
          )}
        </For>
      </ul>
    </Section>
  );
}

function Usage(props: { told: Told }): JSX.Element {
  const facts = (): [string, string | null][] => {
    const { model, contextTokens, contextLimit, costUsd } = props.told;
    const share =
      contextTokens && contextLimit ? ` (${Math.round((100 * contextTokens) / contextLimit)}%)` : "";
    return [
      ["Model", model && visibleText(model)],
      ["Context used", contextTokens === null ? null : `${contextTokens.toLocaleString()} tokens${share}`],
      ["Cost", costUsd === null ? null : `$${costUsd.toFixed(2)}`],
    ];
  };
  return (
    <Section title="Usage">
      <dl class="panel">
        {facts().map(([name, value]) => (
          <div class="row">
            <dt>{name}</dt>
            <dd class="muted">{value ?? "Not reported yet"}</dd>
          </div>
        ))}
      </dl>
      <Show when={props.told.costUsd === null && props.told.reply}>
        <small>
          For the cost while a session runs, run <code>pocketdeck status-line install</code>.
        </small>
      </Show>
    </Section>
  );
}

function SessionActivity(props: { sessionId: string }): JSX.Element {
  const [state, setState] = createStore<{ told?: Told }>({});
  const error = follow(props.sessionId, async () => {
    const told = await api("GET /api/sessions/:id/activity", { params: { id: props.sessionId } });
    setState(reconcile({ told }));
  });
  return (
    <>
      <ErrorNotice message={error()} />
      <Show when={state.told} fallback={error() ? null : <Loading />}>
        {(told) => (
          <>
            <Running sessionId={props.sessionId} tools={told().tools} />
            <Show when={told().reply}>
              {(reply) => (
                <Section title="Last reply">
                  <div class="panel padded">
                    <Markdown text={reply().cut ? `${reply().text}…` : reply().text} />
                  </div>
                </Section>
              )}
            </Show>
            <Usage told={told()} />
          </>
        )}
      </Show>
      <Show when={may("full") && !member("sessions", props.sessionId)?.agentLacks.includes("mcp")}>
        <McpPanel sessionId={props.sessionId} />
      </Show>
    </>
  );
}

/** What a session is doing. It fills its container, and scrolls inside it. */
export function Activity(props: { sessionId: string }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="activity" aria-label="Activity" tabindex={0}>
      <Show keyed when={props.sessionId}>
        {(sessionId) => <SessionActivity sessionId={sessionId} />}
      </Show>
    </section>
  );
}
