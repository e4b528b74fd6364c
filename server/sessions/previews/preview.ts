import { generateCookie } from "hono/cookie";
import { PREVIEW_IDLE_MS, PREVIEW_UNVISITED_MS } from "../../../shared/sessions/previews/limits.ts";
import { newId } from "../../platform/ids.ts";
import { cookieValues } from "../../transport/http/cookies.ts";
import { answer, type Exchange, explain, refuseStranger } from "./exchange.ts";
import type { Forwarder } from "./forward.ts";
import { type Grant, Grants } from "./grants.ts";
import { isForeign } from "./headers.ts";

const LINK_PATH = "/.pocketdeck/enter/";
const SWEEP_MS = 1000;
// Cookies of ended previews would otherwise pile up on a host that they share.
const COOKIE_LIFETIME_S = 24 * 60 * 60;

export interface Subject {
  sessionId: string;
  port: number;
  /** Where the device that asked for it reaches pocketdeck. */
  appOrigin: string;
}

export interface Address {
  origin: string;
  /** Other previews have had this origin, or will. */
  isReused: boolean;
}

const FORBIDDEN = "A preview takes requests from its own pages only.";

function isForbidden(
  { request: { method, url, headers } }: Exchange,
  { origin, isReused }: Address,
): boolean {
  // A service worker would stay in the browser, and could read the next preview at this origin.
  const outlasts = isReused && headers["service-worker"] !== undefined;
  // A whole URL as the target asks the dev server to act as a proxy.
  return outlasts || !url?.startsWith("/") || isForeign(method, headers, origin);
}

/** One port of one session, shown at an origin of its own to the browsers that were let in. */
export class Preview {
  readonly subject: Subject;
  /** Nobody is let in until this is set. */
  address: Address | undefined;
  usedAt = Date.now();
  readonly #grants = new Grants();
  readonly #life = new AbortController();
  readonly ended = this.#life.signal;
  readonly #cookieName = `pocketdeck_preview_${newId()}`;
  readonly #forwarder: Forwarder;
  readonly #isLocked: () => boolean;

  constructor(subject: Subject, forwarder: Forwarder, isLocked: () => boolean) {
    this.subject = subject;
    this.#forwarder = forwarder;
    this.#isLocked = isLocked;
    const sweeps = setInterval(() => this.#sweep(), SWEEP_MS);
    this.ended.addEventListener("abort", () => {
      clearInterval(sweeps);
      this.#grants.withdraw(() => true);
      forwarder.dispose();
    });
  }

  end(): void {
    this.#life.abort();
  }

  link(deviceId: string, provenUntil = Infinity): string {
    this.usedAt = Date.now();
    return this.address?.origin + LINK_PATH + this.#grants.issue(deviceId, provenUntil, Date.now());
  }

  isOpenTo(deviceId: string): boolean {
    return this.#grants.all().some((grant) => grant.deviceId === deviceId);
  }

  /** Withdraws a device's access. The preview ends when no device is left. */
  shutOut(deviceId: string): void {
    if (!this.isOpenTo(deviceId)) return;
    this.#grants.withdraw((grant) => grant.deviceId === deviceId);
    if (!this.#grants.all().length) this.end();
  }

  serve(exchange: Exchange): void {
    const { method, url = "" } = exchange.request;
    if (this.#isLocked()) this.end();
    const { address } = this;
    const grant = this.#grantOf(exchange);
    const isLink = method === "GET" && url.startsWith(LINK_PATH);
    const secret = isLink && this.#grants.redeem(url.slice(LINK_PATH.length), Date.now());

    if (address && secret)
      answer(exchange, 303, { location: "/", "set-cookie": this.#cookie(secret, address) });
    else if (!address || !grant) refuseStranger(exchange);
    // A browser that is in already may come by its link again, as when a tab is restored.
    else if (isLink) answer(exchange, 303, { location: "/" });
    else if (isForbidden(exchange, address)) explain(exchange, 403, "Refused", FORBIDDEN);
    else this.#pass(exchange, grant, address);
  }

  #pass(exchange: Exchange, { streams }: Grant, { origin }: Address): void {
    const { client } = exchange;
    this.usedAt = Date.now();
    streams.add(client);
    client.on("close", () => streams.delete(client));
    this.#forwarder.forward(exchange, { ...this.subject, origin }).catch(() => client.destroy());
  }

  #cookie(secret: string, { origin }: Address): string {
    // A frame on another site keeps only a partitioned cookie, and that needs https.
    const reach = origin.startsWith("https:")
      ? ({ secure: true, sameSite: "None", partitioned: true } as const)
      : ({ sameSite: "Lax" } as const);
    return generateCookie(this.#cookieName, secret, { httpOnly: true, maxAge: COOKIE_LIFETIME_S, ...reach });
  }

  #grantOf({ request }: Exchange): Grant | undefined {
    return cookieValues(request.headers.cookie, this.#cookieName)
      .map((secret) => this.#grants.ofCookie(secret, Date.now()))
      .find(Boolean);
  }

  #sweep(): void {
    this.#grants.expire(Date.now());
    const grants = this.#grants.all();
    if (grants.some(({ streams }) => streams.size)) this.usedAt = Date.now();
    const patienceMs = grants.length ? PREVIEW_IDLE_MS : PREVIEW_UNVISITED_MS;
    if (Date.now() - this.usedAt > patienceMs || this.#isLocked()) this.end();
  }
}
