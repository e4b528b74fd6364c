import { type JSX, Show } from "solid-js";
import { device, may } from "../client/device.ts";
import { Devices, ThisDevice } from "../features/access/devices/device-settings.tsx";
import { TrustSettings } from "../features/access/trust-settings.tsx";
import { DoctorLink } from "../features/host/doctor-link.tsx";
import { TunnelSettings } from "../features/host/tunnel-status.tsx";
import { PushSettings } from "../features/inbox/push/push-settings.tsx";
import { PromptLinks } from "../features/inbox/rules/links.tsx";
import { UndoLink } from "../features/repo/undo/undo-link.tsx";
import { MirrorSection } from "../features/todos/mirror.tsx";
import { Page } from "../ui/page.tsx";
import { DeskSettings } from "./deck/settings.tsx";

export default function SettingsPage(): JSX.Element {
  return (
    <Page title="Settings">
      <Show when={device()}>{(paired) => <ThisDevice device={paired()} />}</Show>
      <PushSettings />
      <DeskSettings />
      <PromptLinks />
      <Show when={may("full")}>
        <UndoLink />
        <Devices />
        <TrustSettings />
      </Show>
      <MirrorSection />
      <TunnelSettings />
      <DoctorLink />
    </Page>
  );
}
