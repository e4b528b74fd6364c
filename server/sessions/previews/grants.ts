import { randomBytes } from "node:crypto";
import { MAX_PREVIEW_GRANTS, PREVIEW_LINK_MS } from "../../../shared/sessions/previews/limits.ts";

/** A device's permission to see one preview: first a link, then the cookie of the browser that used it. */
export interface Grant {
  deviceId: string;
  /** When the passkey's proof behind it runs out. */
  provenUntil: number;
  /** Until when the link can be used. Undefined once it has been. */
  linkUntil?: number;
  /** Its responses and sockets that are under way. */
  streams: Set<{ destroy(): void }>;
}

const isOver = ({ provenUntil, linkUntil = Infinity }: Grant, now: number): boolean =>
  now >= Math.min(provenUntil, linkUntil);

/** Who may see one preview. Times are by the wall clock, which runs on while the machine sleeps. */
export class Grants {
  readonly #bySecret = new Map<string, Grant>();

  all(): Grant[] {
    return [...this.#bySecret.values()];
  }

  /** Returns the link's secret. */
  issue(deviceId: string, provenUntil: number, now: number): string {
    const [oldest] = this.#bySecret.values();
    if (this.#bySecret.size >= MAX_PREVIEW_GRANTS) this.withdraw((grant) => grant === oldest);
    return this.#keep({ deviceId, provenUntil, linkUntil: now + PREVIEW_LINK_MS, streams: new Set() });
  }

  /** Spends a link, and returns the secret for its browser's cookie. */
  redeem(link: string, now: number): string | undefined {
    const grant = this.#bySecret.get(link);
    if (grant?.linkUntil === undefined || isOver(grant, now)) return undefined;
    this.#bySecret.delete(link);
    return this.#keep({ ...grant, linkUntil: undefined });
  }

  ofCookie(secret: string, now: number): Grant | undefined {
    const grant = this.#bySecret.get(secret);
    return grant && grant.linkUntil === undefined && !isOver(grant, now) ? grant : undefined;
  }

  expire(now: number): void {
    this.withdraw((grant) => isOver(grant, now));
  }

  /** Also cuts off whatever is under way. */
  withdraw(matches: (grant: Grant) => boolean): void {
    for (const [secret, grant] of this.#bySecret) {
      if (!matches(grant)) continue;
      this.#bySecret.delete(secret);
      for (const stream of grant.streams) stream.destroy();
    }
  }

  #keep(grant: Grant): string {
    const secret = randomBytes(32).toString("base64url");
    this.#bySecret.set(secret, grant);
    return secret;
  }
}
