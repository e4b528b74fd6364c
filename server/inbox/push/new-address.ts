import type { Core } from "../../transport/core.ts";
import type { Notifier } from "./notifier.ts";
import type { Target } from "./store.ts";

/** Whether a device's app was installed at a public address that no longer leads here. */
export function isStranded({ addresses }: Core, { origin }: Target): boolean {
  return (
    addresses.publicUrl !== null && origin?.startsWith("https:") === true && !addresses.knowsOrigin(origin)
  );
}

/** The push holds no pairing code: that would let whoever has the phone get past its passkey. */
export function tellOfNewAddress(core: Core, notifier: Notifier, url: string): void {
  const { store } = notifier;
  for (const deviceId of store.subscribers().filter((id) => isStranded(core, store.target(id)))) {
    void notifier.send(deviceId, {
      topic: "always",
      title: "pocketdeck has a new address",
      body: `It is now at ${new URL(url).host}. Tap to open it, and pair with a code from your Mac.`,
      discreet: "The address has changed. Tap to open the new one.",
      path: "/pair",
      stillTrue: () => core.addresses.publicUrl === url,
    });
  }
}
