import { createSignal, For, type JSX, Show } from "solid-js";
import type { McpServer } from "../../../../shared/sessions/conversation/contract.ts";
import { api } from "../../../client/client.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { Badge, ErrorNotice, type Tone } from "../../../ui/notice.tsx";
import { Section } from "../../../ui/page.tsx";

const STATES: Record<McpServer["state"], { label: string; tone: Tone }> = {
  connected: { label: "Connected", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  "needs-login": { label: "Needs a login", tone: "waiting" },
  other: { label: "Not connected", tone: "neutral" },
};

export function McpPanel(props: { sessionId: string }): JSX.Element {
  const [servers, setServers] = createSignal<McpServer[]>();
  const check = createAction(async () => {
    setServers((await api("POST /api/sessions/:id/mcp-check", { params: { id: props.sessionId } })).servers);
  });
  return (
    <Section title="MCP servers">
      <div class="panel">
        <Show when={servers()}>
          <For each={servers()} fallback={<p class="row muted">None is set up for this folder.</p>}>
            {({ name, state, detail }) => (
              <div class="row">
                <span>
                  {name}
                  {state !== "connected" && <small>{detail}</small>}
                </span>
                <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
              </div>
            )}
          </For>
        </Show>
        <div class="row">
          <small>A check starts each of this folder's servers once.</small>
          <Button held={check.busy()} onClick={check.run}>
            {check.busy() ? "Checking…" : "Check"}
          </Button>
        </div>
      </div>
      <ErrorNotice message={check.error()} />
    </Section>
  );
}
