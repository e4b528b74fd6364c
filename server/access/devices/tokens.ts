import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Context } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import { jwtVerify, SignJWT } from "jose";
import { TOKEN_LIFETIME_S, TOKEN_RENEW_AFTER_S } from "../../../shared/access/devices/limits.ts";
import { readOrCreateSecret } from "../../platform/files.ts";
import type { Core } from "../../transport/core.ts";
import { cookieValues } from "../../transport/http/cookies.ts";
import { scopeOf } from "../../transport/http/scope.ts";

const COOKIE = "pocketdeck";
const ALGORITHM = "HS256";

interface Token {
  deviceId: string;
  /** Its cookie is limited to a private path. */
  scoped: boolean;
  ageS: number;
}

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
    const path = scopeOf(context);
    const token = await new SignJWT({ scoped: path && true })
      .setProtectedHeader({ alg: ALGORITHM })
      .setSubject(deviceId)
      .setIssuedAt()
      .setExpirationTime(`${TOKEN_LIFETIME_S}s`)
      .sign(this.#key);
    const secure = this.#arrivedByTls(context);
    setCookie(context, COOKIE, token, {
      httpOnly: true,
      sameSite: "Lax",
      secure,
      path: path ?? "/",
      maxAge: TOKEN_LIFETIME_S,
    });
  }

  async read(context: Context): Promise<Token | undefined> {
    const options = { algorithms: [ALGORITHM], requiredClaims: ["exp"] };
    for (const token of cookieValues(context.req.header("cookie"), COOKIE)) {
      const verified = await jwtVerify(token, this.#key, options).catch(() => undefined);
      const { sub, iat = 0, scoped } = verified?.payload ?? {};
      if (sub) return { deviceId: sub, scoped: scoped === true, ageS: Date.now() / 1000 - iat };
    }
    return undefined;
  }

  /** Renews an old token, and moves a cookie for the whole host to the private path that it was sent to. */
  async keepCurrent(context: Context, { deviceId, scoped, ageS }: Token): Promise<void> {
    const moves = !scoped && scopeOf(context) !== undefined;
    if (moves || ageS > TOKEN_RENEW_AFTER_S) await this.grant(context, deviceId);
    if (moves) deleteCookie(context, COOKIE);
  }

  forget(context: Context): void {
    deleteCookie(context, COOKIE, { path: scopeOf(context) ?? "/" });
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
