import { A, useLocation } from "@solidjs/router";
import Ellipsis from "lucide-solid/icons/ellipsis";
import { For, type JSX, Show } from "solid-js";
import { isWide } from "../../ui/width.tsx";
import { allTabs, isUnderThumb, type Tab } from "./list.ts";

export function furtherTabs(): Tab[] {
  return allTabs().filter((tab) => !isUnderThumb(tab));
}

const MORE: Tab = {
  href: "/more",
  label: "More",
  icon: Ellipsis,
  count: () => furtherTabs().reduce((sum, tab) => sum + (tab.count?.() ?? 0), 0),
};

export function TabFace(props: { tab: Tab }): JSX.Element {
  return (
    <>
      <props.tab.icon />
      <span>{props.tab.label}</span>
      <Show when={props.tab.count?.()}>{(count) => <span class="tab-count">{count()}</span>}</Show>
    </>
  );
}

export function Tabs(): JSX.Element {
  const location = useLocation();
  const isFurther = (): boolean => furtherTabs().some(({ href }) => location.pathname.startsWith(href));
  const onPhone = (): Tab[] => [...allTabs().filter(isUnderThumb), MORE];
  return (
    <nav class="tabs" aria-label="Main">
      <img class="tabs-brand" src="/icon.svg" alt="pocketdeck" width="28" height="28" />
      <For each={isWide() ? allTabs() : onPhone()}>
        {(tab) => (
          <A class="tab" inactiveClass={tab === MORE && isFurther() ? "active" : "inactive"} href={tab.href}>
            <TabFace tab={tab} />
          </A>
        )}
      </For>
    </nav>
  );
}
