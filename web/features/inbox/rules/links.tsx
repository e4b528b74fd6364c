import ChevronRight from "lucide-solid/icons/chevron-right";
import { type JSX, Show } from "solid-js";
import { may } from "../../../client/device.ts";
import { Section } from "../../../ui/page.tsx";

const LINKS = [
  { href: "/rules", name: "Rules", hint: "Deny, ask or allow, in every mode" },
  { href: "/history", name: "History", hint: "Every prompt, its answer and how long it waited" },
];

export function PromptLinks(): JSX.Element {
  return (
    <Show when={may("full")}>
      <Section title="Prompts">
        <div class="panel">
          {LINKS.map(({ href, name, hint }) => (
            <a class="row" href={href}>
              <span>
                {name}
                <small>{hint}</small>
              </span>
              <ChevronRight class="muted" />
            </a>
          ))}
        </div>
      </Section>
    </Show>
  );
}
