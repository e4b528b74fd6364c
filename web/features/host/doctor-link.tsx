import ChevronRight from "lucide-solid/icons/chevron-right";
import { type JSX, Show } from "solid-js";
import { may } from "../../client/device.ts";

export function DoctorLink(): JSX.Element {
  return (
    <Show when={may("full")}>
      <div class="panel">
        <a class="row" href="/settings/doctor">
          <span>
            Doctor
            <small>Check each link from hook to phone</small>
          </span>
          <ChevronRight class="muted" />
        </a>
      </div>
    </Show>
  );
}
