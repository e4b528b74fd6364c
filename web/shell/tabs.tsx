import { A } from "@solidjs/router";
import { type JSX, Show } from "solid-js";
import { fresh } from "../link/store.ts";
import { TABS } from "../routes.ts";
import { Badge } from "../ui/notice.tsx";

export function Tabs(): JSX.Element {
  return (
    <nav class="tabs" aria-label="Main">
      <p class="tabs-brand">
        <img src="/icon.svg" alt="" width="28" height="28" />
        pocketdeck
      </p>
      {TABS.map((tab) => (
        <A class="tab" href={tab.href}>
          <tab.icon />
          <span>{tab.label}</span>
          <Show when={tab.count?.()}>{(count) => <span class="tab-count">{count()}</span>}</Show>
        </A>
      ))}
      <p class="tabs-link">
        <Badge tone={fresh() ? "good" : "neutral"}>{fresh() ? "Connected" : "Connecting"}</Badge>
      </p>
    </nav>
  );
}
