import type { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { AppError } from "../../../shared/errors.ts";
import type { Addresses } from "./addresses.ts";

const SELF = ["'self'"];
const NONE = ["'none'"];

const headers = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    // xterm writes style elements and attributes, and takes no nonce. A style can load nothing from elsewhere.
    styleSrc: [...SELF, "'unsafe-inline'"],
    imgSrc: [...SELF, "data:", "blob:"],
    fontSrc: SELF,
    connectSrc: SELF,
    // Previews, whose origins are not known until they open.
    frameSrc: ["https:", "http://127.0.0.1:*", "http://localhost:*"],
    manifestSrc: SELF,
    workerSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: "max-age=15552000",
  permissionsPolicy: { camera: false, geolocation: false, microphone: false, payment: false, usb: false },
});

/** What holds for every request at the TCP port, before any route sees it. */
export function guardPort(listener: Hono, addresses: Addresses): void {
  listener.use(headers);
  listener.use(async (context, next) => {
    context.header("Cache-Control", "no-store");
    const request = context.req;
    if (!addresses.knowsHost(request.header("host") ?? "")) throw new AppError("foreign_host");
    // A browser names its origin on every write and upgrade. A script names none, and has no
    // cookie but its own.
    const origin = request.header("origin");
    if (origin !== undefined && !addresses.knowsOrigin(origin)) throw new AppError("foreign_origin");
    // An image or a link names no origin, and from another port of this host it comes with the cookie.
    const isFromOtherPage = /^(same|cross)-site$/.test(request.header("sec-fetch-site") ?? "");
    if (isFromOtherPage && request.path.startsWith("/api/")) throw new AppError("foreign_origin");
    await next();
  });
}
