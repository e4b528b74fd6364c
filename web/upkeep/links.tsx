import "./upkeep.css";
import ChevronRight from "lucide-solid/icons/chevron-right";
import { type JSX, Show } from "solid-js";
import { may } from "../api/device.ts";
import { Section } from "../ui/page.tsx";

function LinkRow(props: { href: string; label: string; hint: string }): JSX.Element {
  return (
    <a class="row upkeep-link" href={props.href}>
      <div>
        {props.label}
        <small>{props.hint}</small>
      </div>
      <ChevronRight />
    </a>
  );
}

export function UpkeepLinks(): JSX.Element {
  return (
    <Show when={may("full")}>
      <Section title="Upkeep">
        <div class="panel">
          <LinkRow href="/settings/doctor" label="Doctor" hint="Check each link from hook to phone." />
          <LinkRow href="/resume" label="Resume" hint="Bring back the sessions that a restart ended." />
        </div>
      </Section>
    </Show>
  );
}
