import "./activity.css";
import { For, type JSX, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { visibleText } from "../../../../shared/platform/visible-text.ts";
import type { ReplyOf } from "../../../../shared/routes.ts";
import type { RateLimit, RunningTool } from "../../../../shared/sessions/conversation/contract.ts";
import { api } from "../../../client/client.ts";
import { may } from "../../../client/device.ts";
import { ownerName } from "../../../client/machines.ts";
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

/** Such as "5-hour limit" and "12% used, resets Fri 14:00". What was used before a reset is no longer true. */
function describeLimit({ windowMinutes: minutes, usedPercent, resetsAt }: RateLimit): [string, string] {
  const hours = Math.round((minutes ?? 0) / 60);
  const name = hours >= 48 ? `${Math.round(hours / 24)}-day limit` : hours ? `${hours}-hour limit` : "Limit";
  const used = `${Math.round(usedPercent)}% used`;
  if (!resetsAt) return [name, used];
  const time = new Date(resetsAt).toLocaleString([], {
    weekday: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  return [name, resetsAt < Date.now() ? "Has been reset" : `${used}, resets ${time}`];
}

function Usage(props: { told: Told }): JSX.Element {
  const facts = (): [string, string | null][] => {
    const { model, contextTokens, contextLimit, costUsd, costCommand, limits } = props.told;
    const cost: [string, string | null] = ["Cost", costUsd === null ? null : `$${costUsd.toFixed(2)}`];
    const share =
      contextTokens && contextLimit ? ` (${Math.round((100 * contextTokens) / contextLimit)}%)` : "";
    return [
      ["Model", model && visibleText(model)],
      ["Context used", contextTokens === null ? null : `${contextTokens.toLocaleString()} tokens${share}`],
      ...(costCommand || costUsd !== null ? [cost] : []),
      ...limits.map(describeLimit),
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
      <Show when={props.told.costUsd === null && props.told.reply && props.told.costCommand}>
        <small>
          For the cost while a session runs, run <code>{props.told.costCommand}</code>.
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
      <Show when={state.told} fallback={error() ? null : <Loading from={ownerName(props.sessionId)} />}>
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
