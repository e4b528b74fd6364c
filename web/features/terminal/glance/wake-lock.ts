import { createSignal, onCleanup } from "solid-js";
import { onEvent, onResume } from "../../../ui/events.ts";
import { isInstalled, isIos } from "../../../ui/platform.ts";

/** Before iOS 18.4, a Home Screen app has the API, but its lock does not hold the screen. */
function hasWorkingLock(): boolean {
  if (!navigator.wakeLock) return false;
  if (!isIos() || !isInstalled()) return true;
  // An iPad that calls itself a Mac gives only Safari's version, which is the system's too.
  const [, major, minor] = /(?:OS |Version\/)(\d+)[._](\d+)/.exec(navigator.userAgent) ?? [];
  return Number(major) * 100 + Number(minor) >= 1804;
}

/** Keeps the screen on while its owner lives. Returns what to tell the person while it does not. */
export function keepAwake(): () => string | undefined {
  if (!hasWorkingLock())
    return () => "The screen will dim: this device cannot keep it on from here. Turn its auto-lock off.";
  const [refused, setRefused] = createSignal(false);
  let held: Promise<WakeLockSentinel | undefined> = Promise.resolve(undefined);

  async function renew(lock: WakeLockSentinel | undefined): Promise<WakeLockSentinel | undefined> {
    if (lock?.released === false || document.hidden) return lock;
    const next = await navigator.wakeLock.request("screen").catch(() => undefined);
    setRefused(!next);
    // A device takes the lock back, as when its battery runs low.
    if (next) next.onrelease = () => setRefused(!document.hidden);
    return next;
  }
  const request = (): void => {
    held = held.then(renew);
  };

  request();
  // The lock ends whenever the page is hidden, and Safari may grant it only after a tap.
  onResume(request);
  onEvent(window, "click", request);
  onCleanup(() => held.then((lock) => lock?.release()));
  return () =>
    refused() ? "The screen may dim. Tap the page, or turn this device's auto-lock off." : undefined;
}
