import ChevronRight from "lucide-solid/icons/chevron-right";
import { type JSX, Show } from "solid-js";
import { device, may } from "../client/device.ts";
import { Devices, ThisDevice } from "../features/access/devices/device-settings.tsx";
import { TrustSettings } from "../features/access/trust-settings.tsx";
import { TunnelSettings } from "../features/host/tunnel-status.tsx";
import { PushSettings } from "../features/inbox/push/push-settings.tsx";
import { MachineSettings } from "../features/machines/machine-settings.tsx";
import { MirrorSection } from "../features/todos/mirror.tsx";
import { Page, Section } from "../ui/page.tsx";
import { DeckSettings } from "./deck/settings.tsx";

function PageLink(props: { href: string; name: string; hint: string }): JSX.Element {
  return (
    <a class="row" href={props.href}>
      <span>
        {props.name}
        <small>{props.hint}</small>
      </span>
      <ChevronRight class="muted" />
    </a>
  );
}

export default function SettingsPage(): JSX.Element {
  return (
    <Page title="Settings">
      <Show when={device()}>{(paired) => <ThisDevice device={paired()} />}</Show>
      <PushSettings />
      <DeckSettings />
      <Show when={may("full")}>
        <Section title="Requests">
          <div class="panel">
            <PageLink href="/rules" name="Rules" hint="Deny, ask or allow, in every mode" />
            <PageLink
              href="/history"
              name="History"
              hint="Every request, its answer and how long it waited"
            />
          </div>
        </Section>
        <div class="panel">
          <PageLink
            href="/settings/undo"
            name="Undo"
            hint="Bring back what pocketdeck deleted or overwrote"
          />
        </div>
        <Devices />
        <TrustSettings />
      </Show>
      <MachineSettings />
      <MirrorSection />
      <TunnelSettings />
      <Show when={may("full")}>
        <div class="panel">
          <PageLink href="/settings/doctor" name="Doctor" hint="Check each link from hook to phone" />
        </div>
      </Show>
    </Page>
  );
}
