import "./push.css";
import Bell from "lucide-solid/icons/bell";
import Share from "lucide-solid/icons/share";
import SquarePlus from "lucide-solid/icons/square-plus";
import { type JSX, Match, Switch } from "solid-js";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { ErrorNotice } from "../../../ui/notice.tsx";
import { pushState, turnPushOn } from "./subscription.ts";

/** The next step towards notifications on this device. */
export function PushSetup(): JSX.Element {
  const turnOn = createAction(turnPushOn);
  return (
    <Switch>
      <Match when={pushState() === "install"}>
        <p>
          <strong>Add pocketdeck to your Home Screen</strong>
          <small>On iOS, notifications need it there.</small>
        </p>
        <ol class="steps">
          <li>
            <Share />
            <p>
              In Safari, tap <strong>Share</strong>. It may be under the ••• button.
            </p>
          </li>
          <li>
            <SquarePlus />
            <p>
              Choose <strong>Add to Home Screen</strong>.
            </p>
          </li>
          <li>
            <Bell />
            <p>
              Open pocketdeck from there, and tap <strong>Turn on notifications</strong>.
            </p>
          </li>
        </ol>
      </Match>
      <Match when={pushState() === "off"}>
        <p>
          <strong>Know when a session needs you</strong>
          <small>Get a notification when a session waits for an answer.</small>
        </p>
        <ErrorNotice message={turnOn.error()} />
        <Button variant="primary" held={turnOn.busy()} onClick={() => turnOn.run()}>
          <Bell /> Turn on notifications
        </Button>
      </Match>
      <Match when={pushState() === "blocked"}>
        <p>
          Notifications are blocked
          <small>Allow them for pocketdeck in this device's or browser's settings, then come back.</small>
        </p>
      </Match>
      <Match when={pushState() === "unsupported"}>
        <p>
          This browser has no push notifications
          <small>They need an https address, a window that is not private and, on iOS, version 16.4.</small>
        </p>
      </Match>
    </Switch>
  );
}
