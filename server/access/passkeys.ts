import { isIP } from "node:net";
import type { AuthenticationResponseJSON, RegistrationResponseJSON } from "@simplewebauthn/server";
import { eq } from "drizzle-orm";
import type { Device } from "../../shared/access/devices/contract.ts";
import { CHALLENGE_LIFETIME_MS } from "../../shared/access/limits.ts";
import { AppError } from "../../shared/errors.ts";
import type { Database } from "../platform/database.ts";
import { ifThereIsRoom } from "../platform/storage-faults.ts";
import { passkeys } from "./tables.ts";

interface Expected {
  expectedChallenge: string;
  expectedOrigin: string;
  expectedRPID: string;
  requireUserVerification: true;
}

// It is large, and most servers never need it.
const webauthn = (): Promise<typeof import("@simplewebauthn/server")> => import("@simplewebauthn/server");

function refuse(): never {
  throw new AppError("passkey_refused");
}

/** Each device's one passkey, and the WebAuthn ceremonies that add it and use it. */
export class Passkeys {
  readonly #db: Database;
  readonly #challenges = new Map<string, { expected: Expected; until: number }>();

  constructor(db: Database) {
    this.#db = db;
  }

  find(deviceId: string): typeof passkeys.$inferSelect | undefined {
    return this.#db.select().from(passkeys).where(eq(passkeys.deviceId, deviceId)).get();
  }

  /** `origin` must be one of the server's own. */
  async challenge(device: Device, origin: string): Promise<{ challenge: string }> {
    const rpID = new URL(origin).hostname;
    if (isIP(rpID)) throw new AppError("passkey_needs_name");
    const { generateAuthenticationOptions, generateRegistrationOptions } = await webauthn();
    const known = this.find(device.id);
    const common = { rpID, timeout: CHALLENGE_LIFETIME_MS };
    const options = known
      ? await generateAuthenticationOptions({
          ...common,
          allowCredentials: [{ id: known.credentialId }],
          userVerification: "required",
        })
      : await generateRegistrationOptions({
          ...common,
          rpName: "pocketdeck",
          userName: device.name,
          userID: new TextEncoder().encode(device.id),
          authenticatorSelection: { residentKey: "preferred", userVerification: "required" },
        });
    this.#challenges.set(device.id, {
      expected: {
        expectedChallenge: options.challenge,
        expectedOrigin: origin,
        expectedRPID: rpID,
        requireUserVerification: true,
      },
      until: Date.now() + CHALLENGE_LIFETIME_MS,
    });
    return options;
  }

  async enrol(deviceId: string, credential: object): Promise<void> {
    if (this.find(deviceId)) throw new AppError("passkey_exists");
    const request = { ...this.#takeChallenge(deviceId), response: credential as RegistrationResponseJSON };
    const { registrationInfo } = await (await webauthn()).verifyRegistrationResponse(request).catch(refuse);
    const { id, publicKey, counter } = registrationInfo?.credential ?? refuse();
    const row = {
      deviceId,
      credentialId: id,
      publicKey: Buffer.from(publicKey).toString("base64url"),
      counter,
    };
    this.#db.insert(passkeys).values(row).run();
  }

  async verify(deviceId: string, assertion: object): Promise<void> {
    const known = this.find(deviceId);
    if (!known) throw new AppError("passkey_missing");
    const publicKey = new Uint8Array(Buffer.from(known.publicKey, "base64url"));
    const request = {
      ...this.#takeChallenge(deviceId),
      response: assertion as AuthenticationResponseJSON,
      credential: { id: known.credentialId, publicKey, counter: known.counter },
    };
    const result = await (await webauthn()).verifyAuthenticationResponse(request).catch(refuse);
    if (!result.verified) refuse();
    const counter = result.authenticationInfo.newCounter;
    ifThereIsRoom(() =>
      this.#db.update(passkeys).set({ counter }).where(eq(passkeys.deviceId, deviceId)).run(),
    );
  }

  remove(deviceId: string): void {
    this.#db.delete(passkeys).where(eq(passkeys.deviceId, deviceId)).run();
  }

  #takeChallenge(deviceId: string): Expected {
    const open = this.#challenges.get(deviceId);
    this.#challenges.delete(deviceId);
    return open && open.until > Date.now() ? open.expected : refuse();
  }
}
