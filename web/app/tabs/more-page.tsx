import ChevronRight from "lucide-solid/icons/chevron-right";
import { For, type JSX } from "solid-js";
import { Page } from "../../ui/page.tsx";
import { furtherTabs, TabFace } from "./bar.tsx";

/** The pages that a phone's tab bar has no room for. */
export default function MorePage(): JSX.Element {
  return (
    <Page title="More">
      <ul class="panel more-list">
        <For each={furtherTabs()}>
          {(tab) => (
            <li>
              <a class="row" href={tab.href}>
                <TabFace tab={tab} />
                <ChevronRight class="muted" />
              </a>
            </li>
          )}
        </For>
      </ul>
    </Page>
  );
}
