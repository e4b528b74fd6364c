import { createSignal } from "solid-js";
import type { PushSubscription } from "../../../../shared/inbox/push/contract.ts";
import { api } from "../../../client/client.ts";
import { isInstalled, isIos } from "../../../ui/platform.ts";
import { createStored } from "../../../ui/stored.ts";

/** `install`: iOS gives push only to an app on the Home Screen. */
export type PushState = "install" | "unsupported" | "blocked" | "off" | "on";

const statedPermission = (): NotificationPermission | undefined =>
  "PushManager" in window ? window.Notification?.permission : undefined;

const [wanted, setWanted] = createStored("push", false);
const [permission, setPermission] = createSignal(statedPermission());
/** Until the check at launch has ended, a grant is taken to stand. */
const [granted, setGranted] = createSignal(true);
const [lapsed, setLapsed] = createSignal(false);

export function pushState(): PushState {
  if (isIos() && !isInstalled()) return "install";
  if (!permission()) return "unsupported";
  if (permission() === "denied") return "blocked";
  return granted() && wanted() && !lapsed() ? "on" : "off";
}

/** A Home Screen app on iOS can read `default` after a grant. Its push manager knows better. */
async function isGranted(stated: NotificationPermission | undefined): Promise<boolean> {
  if (stated !== "default") return stated === "granted";
  const { pushManager } = await navigator.serviceWorker.ready;
  return (await pushManager.permissionState({ userVisibleOnly: true })) === "granted";
}

/** The server forgets a subscription as soon as its push service says that it has ended. */
export function noteEndpoint(endpoint: string | null): void {
  setLapsed(endpoint === null);
}

async function ensureSubscribed(): Promise<void> {
  const [status, { pushManager }] = await Promise.all([api("GET /api/push"), navigator.serviceWorker.ready]);
  const held = await pushManager.getSubscription();
  const isCurrent = held?.endpoint === status.endpoint;
  setLapsed(!isCurrent);
  if (isCurrent) return;
  // One that the server does not hold was dropped as dead, or was made for another key.
  await held?.unsubscribe();
  const made = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey: status.publicKey })
    .catch((cause: Error) => {
      throw new Error(`This browser could not reach its push service (${cause.message}). Try again.`);
    });
  await api("POST /api/push/subscription", { body: made.toJSON() as PushSubscription });
  setLapsed(false);
}

/** Call it straight from a tap: iOS asks for permission only inside one. */
export async function turnPushOn(): Promise<void> {
  setPermission(await Notification.requestPermission());
  if (!setGranted(await isGranted(permission()))) return;
  await ensureSubscribed();
  setWanted(true);
}

export async function turnPushOff(): Promise<void> {
  await api("DELETE /api/push/subscription");
  setWanted(false);
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe();
}

/** For each launch and resume: a browser can lose a subscription, and tells nobody. */
export async function checkSubscription(): Promise<void> {
  setPermission(statedPermission());
  if (!wanted()) return;
  if (setGranted(await isGranted(permission()))) await ensureSubscribed();
}
