import type { IncomingHttpHeaders as Headers } from "node:http";

/** The two ends of a preview, and the app that may frame it. */
export interface Ends {
  /** The preview's origin. */
  origin: string;
  appOrigin: string;
  /** The dev server's. */
  port: number;
}

const HOP_BY_HOP = /^(connection|keep-alive|upgrade|te|trailer|expect|proxy-.*)$/;

/** A tunnel's headers name the person, and would make a dev server write addresses that it is not at. */
const FROM_TUNNEL = /^(cf-.*|tailscale-.*|x-forwarded-.*|forwarded|x-real-ip)$/;

/** These act on a whole host or domain, which may be pocketdeck's too, or tell a CDN to keep a copy. */
const BEYOND_ORIGIN =
  /^(clear-site-data|strict-transport-security|alt-svc|.*cdn-cache-control|surrogate-control)$/;

/** A cookie with no name is sent back as its bare value, so `=pocketdeck=x` would pass for ours. */
const OUR_COOKIE = /^[\s=]*(__Host-)?pocketdeck(_\w+)?\s*=/i;

function without(headers: Headers, ...patterns: RegExp[]): Headers {
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !patterns.some((pattern) => pattern.test(name))),
  );
}

/**
 * A request as a browser at the desk would have made it. Cookies ignore ports, so where the preview
 * shares pocketdeck's host name, the device's token arrives here and must go no further.
 */
export function toDevServer(incoming: Headers, { origin, port }: Ends): Headers {
  const { cookie = "", referer, ...headers } = without(incoming, HOP_BY_HOP, FROM_TUNNEL);
  const local = `http://localhost:${port}`;
  const cookies = cookie.split(/;\s*/).filter((pair) => pair && !OUR_COOKIE.test(pair));
  headers.host = `localhost:${port}`;
  if (cookies.length) headers.cookie = cookies.join("; ");
  if (headers.origin === origin) headers.origin = local;
  if (referer?.startsWith(`${origin}/`)) headers.referer = local + referer.slice(origin.length);
  return headers;
}

/** Marks a response as private. Cloudflare would otherwise cache a script, and serve it to anyone. */
function privately(cacheControl = "no-cache"): string {
  const kept = cacheControl.split(/\s*,\s*/).filter((part) => !/^(public|private|s-maxage)\b/i.test(part));
  return ["private", ...kept].join(", ");
}

export function toBrowser(incoming: Headers, { origin, appOrigin, port }: Ends): Headers {
  const headers = without(incoming, HOP_BY_HOP, BEYOND_ORIGIN, /^(transfer-encoding|x-frame-options)$/);
  const { location, "set-cookie": cookies, "content-security-policy": policy } = headers;
  const local = new RegExp(`^http://(localhost|127\\.0\\.0\\.1|\\[::1\\]):${port}(?=[/?#]|$)`, "i");
  if (location) headers.location = location.replace(local, origin);
  if (cookies) {
    headers["set-cookie"] = cookies
      .filter((cookie) => !OUR_COOKIE.test(cookie))
      .map((cookie) => cookie.replace(/;\s*domain\s*=[^;]*/gi, ""));
  }
  headers["cache-control"] = privately(headers["cache-control"]);
  const ownPolicy = String(policy ?? "")
    .replace(/frame-ancestors[^;,]*;?/gi, "")
    .trim();
  headers["content-security-policy"] = [ownPolicy, `frame-ancestors 'self' ${appOrigin}`]
    .filter(Boolean)
    .join(", ");
  return headers;
}

/** Whether another page made the browser send this. Following a link is let through, as SameSite=Lax does. */
export function isForeign(method: string | undefined, headers: Headers, origin: string): boolean {
  const site = headers["sec-fetch-site"];
  if (site === "same-origin") return false;
  if (headers.origin !== undefined) return headers.origin !== origin;
  return (
    site !== undefined && site !== "none" && !(method === "GET" && headers["sec-fetch-mode"] === "navigate")
  );
}
