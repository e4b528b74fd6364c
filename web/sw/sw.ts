import { createHandlerBoundToURL, precacheAndRoute } from "workbox-precaching";
import { NavigationRoute, registerRoute } from "workbox-routing";
import { SCOPE_PREFIX } from "../../shared/access/devices/scope.ts";
import { readPush } from "./read-push.ts";

declare const self: ServiceWorkerGlobalScope;

// Only the app's own files are kept. Nothing under /api is ever cached.
precacheAndRoute(self.__WB_MANIFEST);
registerRoute(
  new NavigationRoute(createHandlerBoundToURL("/index.html"), { denylist: [/^\/api\//, SCOPE_PREFIX] }),
);

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("push", (event) => {
  const { title, body, tag, target, badge } = readPush(event.data?.text());
  event.waitUntil(
    self.registration.showNotification(title, { body, tag, icon: "/icon-192.png", data: target }),
  );
  if (badge !== undefined) event.waitUntil(self.navigator.setAppBadge?.(badge).catch(() => {}));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data ?? "/inbox"));
});

async function open(target: string): Promise<unknown> {
  const [page] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (!page || !target.startsWith("/")) return self.clients.openWindow(target);
  // The page's own router goes there, which is quicker than loading it again.
  page.postMessage({ navigate: target });
  return page.focus();
}
