import { Navigate } from "@solidjs/router";
import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import { type JSX, Show } from "solid-js";
import { device } from "../../client/device.ts";
import { pendingItems } from "../../client/pending-items.ts";
import { linkStatus, loaded } from "../../client/store.ts";
import { reloadApp } from "../../client/upgrade.ts";
import { Button } from "../../ui/button.tsx";
import { Empty, Loading, Page } from "../../ui/page.tsx";

/** A launch opens the inbox, unless it is known to be empty or this device can answer nothing. */
function homePath(): string {
  if (device()?.role === "view") return "/glance";
  return loaded() && pendingItems().length === 0 ? "/sessions" : "/inbox";
}

export function Home(): JSX.Element {
  return (
    <Show when={loaded() || linkStatus().failures > 1} fallback={<Loading />}>
      <Navigate href={homePath()} />
    </Show>
  );
}

export function NotFound(): JSX.Element {
  return (
    <Page title="Not found" back={{ href: "/inbox", label: "the inbox" }}>
      <Empty icon={<CircleExclamationPoint />} title="There is no such page" />
    </Page>
  );
}

export function Crashed(props: { error: unknown }): JSX.Element {
  console.error(props.error);
  return (
    <main>
      <Page title="pocketdeck">
        <Empty icon={<CircleExclamationPoint />} title="This page did not load">
          <p>Your sessions and drafts are safe.</p>
          <Button onClick={reloadApp}>Reload</Button>
        </Empty>
      </Page>
    </main>
  );
}
