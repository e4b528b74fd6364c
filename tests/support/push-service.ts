import { createECDH, createPublicKey, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import { buffer } from "node:stream/consumers";
import ece from "http_ece";
import { jwtVerify } from "jose";
import type { PushPayload } from "../../shared/inbox/push/contract.ts";
import { loopbackCertificate } from "./certificate.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./wait.ts";

const APPLE_LIMIT_BYTES = 4096;

export interface ReceivedPush {
  at: number;
  /** The decrypted message, as a service worker gets it. */
  text: string;
  payload: PushPayload;
  authorization: string;
}

/** Checks a VAPID header as Apple does: signed by its key, for this service, with a public subject. */
async function isAuthorised(authorization: string, audience: string): Promise<boolean> {
  const [, token = "", publicKey = ""] = /^vapid t=(\S+), k=(\S+)$/.exec(authorization) ?? [];
  const point = Buffer.from(publicKey, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const { sub = "" } = (await jwtVerify(token, key, { audience })).payload;
  return /^(https:\/\/|mailto:)/.test(sub) && !/localhost|\.local\b|127\.0\.0\.1/.test(sub);
}

/** A push service on loopback. Start it before the server, which must trust its certificate. */
export async function startPushService(sandbox: Sandbox) {
  const handlers = new Map<string, (body: Buffer, authorization: string) => number>();
  const server = createServer(loopbackCertificate(sandbox), async (request, response) => {
    const body = await buffer(request);
    const { authorization = "", topic, ttl } = request.headers;
    const authorised = await isAuthorised(authorization, `https://${host}`).catch(() => false);
    const refusal = !authorised
      ? 403
      : topic || !ttl
        ? 400
        : body.length > APPLE_LIMIT_BYTES
          ? 413
          : undefined;
    response.writeHead(refusal ?? handlers.get(request.url ?? "")?.(body, authorization) ?? 404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as { port: number }).port}`;
  sandbox.env.POCKETDECK_PUSH_HOSTS = host;
  function stop(): void {
    server.close();
    server.closeAllConnections();
  }
  sandbox.onDispose(stop);

  return {
    stop,
    /** A browser's subscription, whose keys this side holds. */
    subscribe() {
      const privateKey = createECDH("prime256v1");
      const keys = {
        p256dh: privateKey.generateKeys("base64url"),
        auth: randomBytes(16).toString("base64url"),
      };
      const path = `/${randomBytes(8).toString("hex")}`;
      const received: ReceivedPush[] = [];
      /** Statuses to answer with, one for each request, before it takes pushes again. */
      const failures: number[] = [];
      let read = 0;
      handlers.set(path, (body, authorization) => {
        if (failures.length) return failures.shift() as number;
        const text = ece
          .decrypt(body, { version: "aes128gcm", privateKey, authSecret: keys.auth })
          .toString();
        received.push({ at: Date.now(), text, payload: JSON.parse(text), authorization });
        return 201;
      });
      return {
        subscription: { endpoint: `https://${host}${path}`, expirationTime: null, keys },
        received,
        failures,
        /** Waits for the first push that `next` has not returned yet. */
        async next(timeoutMs = 30_000) {
          const push = await until(() => received[read], { timeoutMs, everyMs: 10 });
          read++;
          return push;
        },
      };
    },
  };
}
