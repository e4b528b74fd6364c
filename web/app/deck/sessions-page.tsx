import Plus from "lucide-solid/icons/plus";
import { type JSX, Show } from "solid-js";
import { may } from "../../client/device.ts";
import { loaded } from "../../client/store.ts";
import PushNudge from "../../features/inbox/push/nudge.tsx";
import { Button } from "../../ui/button.tsx";
import { Page } from "../../ui/page.tsx";
import { runCommand } from "./commands.ts";
import { ListTools } from "./list-tools.tsx";
import { SessionList } from "./session-list.tsx";

export default function SessionsPage(): JSX.Element {
  return (
    <Page
      title="Sessions"
      actions={
        <Show when={may("full")}>
          <Button aria-label="New session" onClick={() => runCommand("newSession")}>
            <Plus /> New
          </Button>
        </Show>
      }
    >
      <div class="stack">
        <ListTools />
        <SessionList />
      </div>
      <Show when={loaded()}>
        <PushNudge />
      </Show>
    </Page>
  );
}
