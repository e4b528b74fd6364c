import Plus from "lucide-solid/icons/plus";
import { type JSX, Show } from "solid-js";
import { may } from "../api/device.ts";
import { runCommand } from "../deck/commands.ts";
import { ListTools } from "../deck/list-tools.tsx";
import { SessionList } from "../deck/session-list.tsx";
import { loaded } from "../link/store.ts";
import PushNudge from "../push/nudge.tsx";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";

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
