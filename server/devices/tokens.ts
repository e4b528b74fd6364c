import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { jwtVerify, SignJWT } from "jose";
import { TOKEN_LIFETIME_S, TOKEN_RENEW_AFTER_S } from "../../shared/devices/limits.ts";
import type { Core } from "../core/core.ts";
import { readOrCreateSecret } from "../core/files.ts";

const COOKIE = "pocketdeck";
const ALGORITHM = "HS256";

/** A device's JWT lives in a cookie: it is all that iOS copies from Safari to the installed app. */
export class Tokens {
  readonly #core: Core;
  readonly #key: Uint8Array;

  constructor(core: Core) {
    this.#core = core;
    const secret = readOrCreateSecret(join(core.home, "signing.key"), () => randomBytes(32).toString("hex"));
    this.#key = new TextEncoder().encode(secret);
  }

  async grant(context: Context, deviceId: string): Promise<void> {
    const token = await new SignJWT()
      .setProtectedHeader({ alg: ALGORITHM })
      .setSubject(deviceId)
      .setIssuedAt()
      .setExpirationTime(`${TOKEN_LIFETIME_S}s`)
      .sign(this.#key);
    const secure = this.#arrivedByTls(context);
    setCookie(context, COOKIE, token, { httpOnly: true, sameSite: "Lax", secure, maxAge: TOKEN_LIFETIME_S });
  }

  async read(context: Context): Promise<{ deviceId: string; renewalDue: boolean } | undefined> {
    const options = { algorithms: [ALGORITHM], requiredClaims: ["exp"] };
    const verified = await jwtVerify(getCookie(context, COOKIE) ?? "", this.#key, options).catch(
      () => undefined,
    );
    const { sub, iat = 0 } = verified?.payload ?? {};
    return sub ? { deviceId: sub, renewalDue: Date.now() / 1000 - iat > TOKEN_RENEW_AFTER_S } : undefined;
  }

  forget(context: Context): void {
    deleteCookie(context, COOKIE);
  }

  // TLS ends before this server, and Safari drops a Secure cookie on http://localhost.
  #arrivedByTls({ req }: Context): boolean {
    return (
      req.header("x-forwarded-proto") === "https" ||
      req.header("origin")?.startsWith("https:") === true ||
      this.#core.addresses.publicUrl === `https://${req.header("host")}`
    );
  }
}
