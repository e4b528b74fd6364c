import { type JSX, Show } from "solid-js";
import { Button } from "../../../ui/button.tsx";
import { isDesktop } from "../../../ui/platform.ts";
import { createStored } from "../../../ui/stored.ts";
import { PushSetup } from "./setup.tsx";
import { pushState } from "./subscription.ts";

const [dismissed, setDismissed] = createStored("pushNudgeDismissed", false);

/** Leads a new phone to notifications. Once dismissed, the same steps remain in Settings. */
export default function PushNudge(): JSX.Element {
  return (
    <Show when={!dismissed() && !isDesktop() && ["install", "off"].includes(pushState())}>
      <section class="panel" aria-label="Set up notifications">
        <div class="nudge padded stack">
          <PushSetup />
          <Button variant="quiet" onClick={() => setDismissed(true)}>
            Not now
          </Button>
        </div>
      </section>
    </Show>
  );
}
