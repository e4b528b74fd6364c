import type { Device } from "../../../shared/access/devices/contract.ts";
import { LINK_TRY_MS } from "../../../shared/host/limits.ts";
import { formatDuration } from "../../../shared/platform/duration.ts";
import { isStranded } from "../../inbox/push/new-address.ts";
import { TEST_NOTICE } from "../../inbox/push/notice.ts";
import type { Notifier } from "../../inbox/push/notifier.ts";
import { isPushService } from "../../inbox/push/subscriptions.ts";
import { type Finding, failed, note, ok, warning } from "../../platform/checks.ts";
import { errorCode } from "../../platform/files.ts";
import type { Core } from "../../transport/core.ts";

const TURN_ON =
  "Turn them on under Settings on that device. An iPhone needs the app on its Home Screen first.";

/** Why the service does not answer, if it does not. It rings no phone, and any HTTP status will do. */
async function serviceFault(endpoint: string): Promise<string | undefined> {
  if (!isPushService(endpoint)) return "it is not in POCKETDECK_PUSH_HOSTS";
  const signal = AbortSignal.timeout(LINK_TRY_MS);
  return fetch(new URL(endpoint).origin, { method: "HEAD", redirect: "manual", signal }).then(
    () => undefined,
    (error: Error) => errorCode(error.cause) ?? "no answer",
  );
}

export async function checkPush(
  core: Core,
  notifier: Notifier,
  device: Device,
  test: boolean,
): Promise<Finding> {
  if (test) await notifier.send(device.id, TEST_NOTICE, []);
  const target = notifier.store.target(device.id);
  const last = notifier.store.attempts(device.id).find(({ outcome }) => outcome !== "skipped");
  const { name } = device;
  if (!target.subscription) {
    return last?.outcome === "dropped"
      ? failed("The push service has ended its subscription.", "Open the app on that device.", name)
      : warning("Notifications are off.", TURN_ON, name);
  }
  if (isStranded(core, target)) {
    const fix = "Pair it at the new address, and revoke the old entry with `pocketdeck devices revoke`.";
    return warning("Its app belongs to an earlier address.", fix, name);
  }
  if (!target.preferences.waiting) return warning("It is not told when something waits.", TURN_ON, name);
  const fault = !test && (await serviceFault(target.subscription.endpoint));
  if (fault) return failed(`The push service cannot be reached (${fault}).`, "Check the network.", name);
  if (!last) return note("Nothing has been sent yet. `pocketdeck doctor --push` sends a test.", name);
  const when = `${formatDuration(Date.now() - last.at)} ago`;
  if (last.outcome === "sent") return ok(`The push service answers, and took the last one ${when}.`, name);
  const fix = "Send a test. If that fails too, turn notifications off and on again on that device.";
  // Without a test, the failure is an old one, and may have been mended since.
  return (test ? failed : warning)(
    `The last one did not get through, ${when}.`,
    fix,
    `${name}: ${last.explanation}`,
  );
}
