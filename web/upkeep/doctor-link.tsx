import "./upkeep.css";
import ChevronRight from "lucide-solid/icons/chevron-right";
import { type JSX, Show } from "solid-js";
import { may } from "../api/device.ts";

export function DoctorLink(): JSX.Element {
  return (
    <Show when={may("full")}>
      <a class="panel row upkeep-link" href="/settings/doctor">
        <div>
          Doctor
          <small>Check each link from hook to phone.</small>
        </div>
        <ChevronRight />
      </a>
    </Show>
  );
}
