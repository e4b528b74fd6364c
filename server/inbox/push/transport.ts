import { Agent } from "node:https";
import { join } from "node:path";
import { generateVAPIDKeys, getVapidHeaders, sendNotification, WebPushError } from "web-push";
import type { PushSubscription } from "../../../shared/inbox/push/contract.ts";
import { MAX_RETRY_AFTER_MS, PUSH_TTL_S, SEND_TIMEOUT_MS } from "../../../shared/inbox/push/limits.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { errorCode, readOrCreateSecret } from "../../platform/files.ts";
import type { Core } from "../../transport/core.ts";

export interface SendResult {
  outcome: "sent" | "retrying" | "failed" | "dropped";
  explanation: string;
  retryAfterMs?: number;
}

// Apple asks that a token be used for at least an hour. web-push makes them good for twelve.
const TOKEN_REUSE_MS = 6 * 3_600_000;

// Apple refuses a subject that is not public. This stands in when there is no address that is:
// unlike a name under .invalid or .local it resolves, and it is reserved, so it blames nobody.
const FALLBACK_SUBJECT = "https://example.com/pocketdeck";

export function vapidSubject(publicUrl: string | null): string {
  const isPublic = /^https:\/\/[\w.-]+\.(?!(local|localhost|internal|lan|test)(:|$))[a-z]{2,}(:\d+)?$/.test(
    publicUrl ?? "",
  );
  return publicUrl && isPublic ? publicUrl : FALLBACK_SUBJECT;
}

function explain(error: unknown): SendResult {
  if (!(error instanceof WebPushError)) {
    const cause = errorCode(error) ?? (error as Error).message;
    return { outcome: "retrying", explanation: `The push service could not be reached (${cause}).` };
  }
  const { statusCode: status, body, headers } = error;
  const said = `The push service answered ${status}${body ? ` (${oneLine(body, 120)})` : ""}`;
  if (status === 404 || status === 410) {
    return {
      outcome: "dropped",
      explanation: `${said}: the subscription has ended. Turn notifications on again.`,
    };
  }
  if (status !== 429 && status < 500) {
    return { outcome: "failed", explanation: `${said}. If it goes on, turn notifications off and on.` };
  }
  const retryAfterMs = Math.min(Number(headers["retry-after"]) * 1000 || 0, MAX_RETRY_AFTER_MS);
  return { outcome: "retrying", explanation: `${said}.`, retryAfterMs };
}

/** Signs, encrypts and sends one message. */
export class Transport {
  readonly #core: Core;
  readonly #keys: { publicKey: string; privateKey: string };
  readonly #tokens = new Map<string, { authorization: string; madeAt: number }>();
  readonly #agent = new Agent({ keepAlive: true, timeout: 60_000 });

  constructor(core: Core) {
    this.#core = core;
    this.#keys = JSON.parse(
      readOrCreateSecret(join(core.home, "vapid.key"), () => JSON.stringify(generateVAPIDKeys())),
    );
    core.onStop(() => this.hangUp());
  }

  get publicKey(): string {
    return this.#keys.publicKey;
  }

  /** Closes the connections kept open. After sleep they are dead, and a push would wait on one. */
  hangUp(): void {
    this.#agent.destroy();
  }

  async send(subscription: PushSubscription, payload: string): Promise<SendResult> {
    try {
      await sendNotification(subscription, payload, {
        headers: { Authorization: this.#authorization(new URL(subscription.endpoint).origin) },
        agent: this.#agent,
        urgency: "high",
        TTL: PUSH_TTL_S,
        timeout: SEND_TIMEOUT_MS,
      });
      return { outcome: "sent", explanation: "The push service took it." };
    } catch (error) {
      return explain(error);
    }
  }

  #authorization(audience: string): string {
    const known = this.#tokens.get(audience);
    if (known && Date.now() - known.madeAt < TOKEN_REUSE_MS) return known.authorization;
    const { publicKey, privateKey } = this.#keys;
    const subject = vapidSubject(this.#core.addresses.publicUrl);
    const authorization = getVapidHeaders(
      audience,
      subject,
      publicKey,
      privateKey,
      "aes128gcm",
    ).Authorization;
    this.#tokens.set(audience, { authorization, madeAt: Date.now() });
    return authorization;
  }
}
