import Inbox from "lucide-solid/icons/inbox";
import { type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Session } from "../../../shared/sessions/contract.ts";
import { may } from "../../client/device.ts";
import { pendingItems } from "../../client/pending-items.ts";
import { MachineTag } from "../../features/machines/tag.tsx";
import { StateLine } from "../../features/sessions/session-state.tsx";
import { isMedium, isWide } from "../../ui/width.tsx";
import { SessionMenu } from "./session-menu.tsx";
import { ViewTabs } from "./view-tabs.tsx";

export interface HeadProps {
  session: Session;
  /** Controls before the title, and after everything else. */
  lead?: JSX.Element;
  trail?: JSX.Element;
}

/** On a phone, the session's tabs cover the app's own, and with them the count of what waits. */
function InboxLink(): JSX.Element {
  const count = (): number => pendingItems().length;
  return (
    <a
      class="button inbox-link"
      data-variant="icon"
      href="/inbox"
      aria-label={count() ? `Inbox, ${count()} waiting` : "Inbox"}
    >
      <Inbox />
      <Show when={count()}>
        <span class="tab-count">{count()}</span>
      </Show>
    </a>
  );
}

export function SessionHead(props: HeadProps): JSX.Element {
  return (
    <header class="session-head dense">
      {props.lead}
      <div class="session-title">
        <Dynamic component={isWide() ? "h2" : "h1"} class="truncate">
          {props.session.title}
        </Dynamic>
        <StateLine session={props.session}>
          <MachineTag of={props.session.id} />
        </StateLine>
      </div>
      <Show when={isMedium()} fallback={<InboxLink />}>
        <ViewTabs session={props.session} />
      </Show>
      <Show when={may("full")}>
        <SessionMenu session={props.session} label="Session actions" />
      </Show>
      {props.trail}
    </header>
  );
}
