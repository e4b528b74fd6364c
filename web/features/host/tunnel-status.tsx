import { type JSX, Show } from "solid-js";
import type { TunnelStatus } from "../../../shared/transport/contract.ts";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { Badge, ErrorNotice, type Tone } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";

const POLL_MS = 5000;

const STATES: Record<TunnelStatus["state"], { label: string; tone: Tone }> = {
  off: { label: "Off", tone: "neutral" },
  starting: { label: "Starting", tone: "waiting" },
  up: { label: "Up", tone: "good" },
  down: { label: "Down", tone: "bad" },
  missing: { label: "Not installed", tone: "bad" },
};

const KINDS: Record<TunnelStatus["kind"], string> = {
  none: "No tunnel",
  quick: "Quick tunnel",
  named: "Named tunnel",
  tailscale: "Tailscale",
  funnel: "Tailscale Funnel",
};

function Tunnel(props: { tunnel: TunnelStatus }): JSX.Element {
  const isOwnProxy = (): boolean => props.tunnel.kind === "none" && props.tunnel.url !== null;
  return (
    <div class="panel">
      <div class="row">
        <div>
          {isOwnProxy() ? "Your own proxy" : KINDS[props.tunnel.kind]}
          <small>{props.tunnel.url ?? "Only your Mac itself can reach pocketdeck."}</small>
        </div>
        <Show when={!isOwnProxy()}>
          <Badge tone={STATES[props.tunnel.state].tone}>{STATES[props.tunnel.state].label}</Badge>
        </Show>
      </div>
      <Show when={props.tunnel.kind === "quick"}>
        <small class="padded">
          This address changes each time the tunnel starts. An installed app then has to be added and paired
          again.
        </small>
      </Show>
    </div>
  );
}

export function TunnelSettings(): JSX.Element {
  const status = createQuery(() => api("GET /api/tunnel"), POLL_MS);
  return (
    <Section title="Connection">
      <Show when={status.value()}>{(tunnel) => <Tunnel tunnel={tunnel()} />}</Show>
      <ErrorNotice message={status.error() ?? status.value()?.problem} />
    </Section>
  );
}
