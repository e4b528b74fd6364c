import { createSignal, onCleanup } from "solid-js";
import { onEvent, onResume } from "../../../ui/events.ts";

/** Keeps the screen on while its owner lives. Returns whether the device has refused. */
export function keepAwake(): () => boolean {
  const [refused, setRefused] = createSignal(false);
  let held: Promise<WakeLockSentinel | undefined> = Promise.resolve(undefined);

  async function renew(lock: WakeLockSentinel | undefined): Promise<WakeLockSentinel | undefined> {
    if (lock?.released === false || document.hidden) return lock;
    const next = await navigator.wakeLock?.request("screen").catch(() => undefined);
    setRefused(!next);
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
  return refused;
}
