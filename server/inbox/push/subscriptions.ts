import { ECDH } from "node:crypto";
import { AppError } from "../../../shared/errors.ts";
import type { PushSubscription } from "../../../shared/inbox/push/contract.ts";

const KNOWN_SERVICES =
  /^((.+\.)?push\.apple\.com|fcm\.googleapis\.com|.+\.push\.services\.mozilla\.com|.+\.notify\.windows\.com)$/;
const AUTH_SECRET_BYTES = 16;

/** Only known push services are accepted, or a client could make this server post to any address. */
export function isPushService(
  endpoint: string,
  extraHosts = process.env.POCKETDECK_PUSH_HOSTS ?? "",
): boolean {
  const { protocol, username, password, hostname, port } = new URL(endpoint);
  if (protocol !== "https:" || username || password) return false;
  const extra = extraHosts.split(",").map((host) => host.trim().toLowerCase());
  return (
    (!port && KNOWN_SERVICES.test(hostname)) ||
    extra.includes(hostname) ||
    extra.includes(`${hostname}:${port || 443}`)
  );
}

function hasUsableKeys({ p256dh, auth }: PushSubscription["keys"]): boolean {
  try {
    const point = Buffer.from(p256dh, "base64url");
    const canonical = ECDH.convertKey(point, "prime256v1") as Buffer;
    return (
      point.length > 0 &&
      point.equals(canonical) &&
      Buffer.from(auth, "base64url").length >= AUTH_SECRET_BYTES
    );
  } catch {
    return false;
  }
}

export function checkSubscription({ endpoint, keys }: PushSubscription): void {
  if (!isPushService(endpoint)) throw new AppError("unknown_push_host");
  if (!hasUsableKeys(keys))
    throw new AppError("bad_request", "The subscription's keys are not valid. Subscribe again.");
}
