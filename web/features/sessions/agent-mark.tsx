import "./agent-mark.css";
import { createMemo, createRoot, type JSX, Show } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { live } from "../../client/store.ts";

/** Someone who runs only the default agent is never told which one a session has. */
const isWorthSaying = createRoot(() => createMemo(() => live.sessions.some(({ agentMark }) => agentMark)));

/** Which agent a session has. */
export function AgentMark(props: { session: Session | undefined }): JSX.Element {
  return (
    <Show when={isWorthSaying() && props.session?.agentLabel}>
      {(label) => <span class="agent-mark">{label()}</span>}
    </Show>
  );
}
