import Columns2 from "lucide-solid/icons/columns-2";
import Keyboard from "lucide-solid/icons/keyboard";
import PanelRight from "lucide-solid/icons/panel-right";
import Rows2 from "lucide-solid/icons/rows-2";
import X from "lucide-solid/icons/x";
import { createEffect, For, type JSX, Show } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { may } from "../../client/device.ts";
import { member } from "../../client/store.ts";
import { shownState } from "../../features/sessions/describe.ts";
import { Button } from "../../ui/button.tsx";
import { focusedId, layout } from "./arrangement.ts";
import { CommandButton } from "./command-button.tsx";
import { runCommand } from "./commands.ts";
import { returnKeyboard } from "./focus.ts";
import { sessionPath } from "./route.ts";

function OpenTab(props: { session: Session }): JSX.Element {
  const isCurrent = (): boolean => focusedId() === props.session.id;
  const state = () => shownState(props.session);
  let tab!: HTMLLIElement;
  createEffect(() => isCurrent() && requestAnimationFrame(() => tab.scrollIntoView({ block: "nearest" })));
  return (
    <li ref={tab}>
      <a
        href={sessionPath(props.session.id)}
        aria-current={isCurrent() || undefined}
        title={`${state().label}: ${props.session.title}`}
        onClick={() => returnKeyboard(props.session.id)}
      >
        <span class="state-mark" data-tone={state().tone} />
        <span class="truncate">{props.session.title}</span>
      </a>
      <Button
        variant="icon"
        aria-label={`Close the tab ${props.session.title}`}
        onClick={() => runCommand("closeTab", props.session)}
      >
        <X />
      </Button>
    </li>
  );
}

export function TabStrip(): JSX.Element {
  return (
    <div class="tab-strip dense">
      <ul aria-label="Open tabs">
        <For each={layout().tabs.flatMap((id) => member("sessions", id) ?? [])}>
          {(session) => <OpenTab session={session} />}
        </For>
      </ul>
      <CommandButton command="help">
        <Keyboard />
      </CommandButton>
      <CommandButton command="splitRight">
        <Columns2 />
      </CommandButton>
      <CommandButton command="splitDown">
        <Rows2 />
      </CommandButton>
      <Show when={may("full")}>
        <CommandButton command="panel" pressed={layout().panel.open}>
          <PanelRight />
        </CommandButton>
      </Show>
    </div>
  );
}
