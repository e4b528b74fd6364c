import { type JSX, Show } from "solid-js";
import { device, may } from "../api/device.ts";
import { DeskSettings } from "../deck/settings.tsx";
import { Devices, ThisDevice } from "../devices/device-settings.tsx";
import { PushSettings } from "../push/push-settings.tsx";
import { PromptLinks } from "../rules/links.tsx";
import { MirrorSection } from "../todos/mirror.tsx";
import { TrustSettings } from "../trust/trust-settings.tsx";
import { Page } from "../ui/page.tsx";
import { UndoLink } from "../undo/undo-link.tsx";
import { DoctorLink } from "../upkeep/doctor-link.tsx";
import { TunnelSettings } from "./tunnel-status.tsx";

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
