import { randomBytes } from "node:crypto";
import type { Context } from "hono";
import { setCookie } from "hono/cookie";
import { cookieValues } from "../transport/http/cookies.ts";
import { scopeOf } from "../transport/http/scope.ts";

const COOKIE = "pocketdeck_proof";

/**
 * Who has just used a passkey. A proof is a cookie of its own, so that a copy of the device's
 * token, taken earlier, gains nothing when its owner proves themselves.
 */
export class Proofs {
  readonly #bySecret = new Map<string, { deviceId: string; until: number }>();

  /** Returns when it runs out. */
  grant(deviceId: string, context: Context, minutes: number): number {
    const secret = randomBytes(32).toString("base64url");
    const until = Date.now() + minutes * 60_000;
    for (const [old, proof] of this.#bySecret) if (proof.until < Date.now()) this.#bySecret.delete(old);
    this.#bySecret.set(secret, { deviceId, until });
    const secure = context.req.header("origin")?.startsWith("https:");
    setCookie(context, COOKIE, secret, {
      httpOnly: true,
      sameSite: "Strict",
      secure,
      path: scopeOf(context) ?? "/",
      maxAge: Math.ceil(minutes * 60),
    });
    return until;
  }

  /** 0 if the request carries no proof of this device's. */
  until(deviceId: string, context: Context): number {
    const proofs = cookieValues(context.req.header("cookie"), COOKIE).map((secret) =>
      this.#bySecret.get(secret),
    );
    return proofs.find((proof) => proof?.deviceId === deviceId)?.until ?? 0;
  }
}
