import { useLocation } from "@solidjs/router";
import CloudOff from "lucide-solid/icons/cloud-off";
import Lock from "lucide-solid/icons/lock";
import MonitorOff from "lucide-solid/icons/monitor-off";
import RefreshCw from "lucide-solid/icons/refresh-cw";
import { type JSX, lazy, Match, Show, Switch } from "solid-js";
import { formatDuration } from "../../../shared/platform/duration.ts";
import { may } from "../../client/device.ts";
import { isStale, ownerName } from "../../client/machines.ts";
import { linkStatus, live, loaded, locked } from "../../client/store.ts";
import { outdated, reloadApp } from "../../client/upgrade.ts";
import { Button } from "../../ui/button.tsx";
import { localNow } from "../../ui/clock.ts";

/** A routine reconnect is over before this, and is not worth a banner. */
const GRACE_MS = 1500;

/** A launch takes three round trips, on a radio that has to wake first. */
const LAUNCH_GRACE_MS = 4000;

const PasskeyBanner = lazy(() => import("../../features/access/passkey-banner.tsx"));

/** Says which link is down, and for how long. */
export function LinkBanner(): JSX.Element {
  const location = useLocation();
  const downFor = (): number => {
    const { staleSince } = linkStatus();
    return staleSince === null ? 0 : localNow() - staleSince;
  };
  const cause = (): string => {
    localNow();
    return navigator.onLine ? "Cannot reach your Mac" : "This device is offline";
  };
  const staleScreens = () => live.staleScreens.filter((screen) => !isStale(screen));
  const silentTmux = (): string =>
    [...new Set(staleScreens().flatMap(({ id }) => ownerName(id) ?? []))].join(", ");
  return (
    <>
      <div class="link-banner" role="status">
        <Switch>
          <Match when={outdated()}>
            <p>pocketdeck was updated on your Mac.</p>
            <Button onClick={reloadApp}>Reload</Button>
          </Match>
          <Match when={locked()}>
            <Lock />
            <p>
              <strong>pocketdeck is locked</strong>
              <small>
                Your sessions go on. Run <code>pocketdeck unlock</code> at the desk.
              </small>
            </p>
          </Match>
          <Match when={linkStatus().failures > 1 || downFor() > (loaded() ? GRACE_MS : LAUNCH_GRACE_MS)}>
            <CloudOff />
            <p>
              <strong>{cause()}</strong>
              {/* Hidden from screen readers, which would announce every second. */}
              <span aria-hidden="true"> · {formatDuration(downFor())}</span>
              <small>
                Retrying. <Show when={loaded()}>What you see may be out of date.</Show>
              </small>
            </p>
          </Match>
          <Match when={staleScreens().length}>
            <MonitorOff />
            <p>
              <strong>tmux is not responding{silentTmux() && ` on ${silentTmux()}`}</strong>
              <small>Its screens are out of date. Sessions outside it go on.</small>
            </p>
          </Match>
          <Match when={live.restartDue.length}>
            <RefreshCw />
            <p>
              <strong>A restart is due</strong>
              <small>Another build of pocketdeck is installed. This one works until you restart it.</small>
            </p>
          </Match>
        </Switch>
      </div>
      {/* A card asks for the passkey by itself, and only for an answer that needs it. */}
      <Show when={may("full") && loaded() && !location.pathname.startsWith("/inbox")}>
        <PasskeyBanner />
      </Show>
    </>
  );
}
