import type { Page, Worker } from "playwright-core";
import { workerReady } from "./browser.ts";
import { until } from "./wait.ts";

/**
 * Grants notifications, and has `pushManager.subscribe` hand out `subscription`: the real one needs
 * the browser vendor's service. Call it before the page loads.
 */
export async function supplySubscription(page: Page, subscription: { endpoint: string }) {
  await page.context().grantPermissions(["notifications"]);
  await page.context().addInitScript(`{
    const json = ${JSON.stringify(subscription)};
    const made = { ...json, toJSON: () => json, unsubscribe: async () => localStorage.removeItem("subscribed") };
    PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? made : null);
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
      localStorage.subscribed = applicationServerKey;
      return made;
    };
  }`);
}

/** Hands a push to the page's real service worker, and waits for the notification that it shows. */
export async function deliverPush(page: Page, data: string) {
  await workerReady(page);
  const worker: Worker = await until(() => page.context().serviceWorkers()[0]);
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    devtools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => {
      if (first) resolve(first.registrationId);
    }),
  );
  await devtools.send("ServiceWorker.enable");
  const origin = new URL(page.url()).origin;
  // Asking for the notifications while one is being shown can make Chromium forget it.
  await worker.evaluate(`{
    const show = ServiceWorkerRegistration.prototype.showNotification;
    self.shown = new Promise((done) => {
      registration.showNotification = (...args) => show.apply(registration, args).then(() => done());
    });
    undefined;
  }`);
  await devtools.send("ServiceWorker.deliverPushMessage", { origin, registrationId: await registered, data });
  await worker.evaluate("self.shown");
  const newest = "registration.getNotifications().then((all) => all.at(-1))";
  const { title, body } = await until(() =>
    worker.evaluate<{ title: string; body: string }>(
      `${newest}.then((one) => one && { title: one.title, body: one.body })`,
    ),
  );
  const click = `${newest}.then((notification) => dispatchEvent(new NotificationEvent("notificationclick", { notification })))`;
  return {
    title,
    body,
    tap: () => worker.evaluate(click),
    /** With the app closed. Gives what the worker opens: only a real tap may open a window. */
    tapClosed: () =>
      worker.evaluate<string>(`new Promise((opened) => { clients.openWindow = opened; ${click}; })`),
  };
}
