import {
  type PublicKeyCredentialCreationOptionsJSON as CreationOptions,
  startAuthentication,
  startRegistration,
} from "@simplewebauthn/browser";
import type { PasskeyStatus } from "../../shared/access/contract.ts";
import { ApiError, send } from "./http.ts";

let underWay: Promise<PasskeyStatus> | undefined;

function declined(): never {
  const message = "The passkey was not used, so nothing was done. Try again.";
  throw new ApiError({ error: { code: "passkey_needed", message } });
}

async function runCeremony(): Promise<PasskeyStatus> {
  const optionsJSON = await send("POST /api/passkey/challenge");
  if ("user" in optionsJSON) {
    const made = await startRegistration({ optionsJSON: optionsJSON as unknown as CreationOptions }).catch(
      declined,
    );
    return send("POST /api/passkey", { body: { ...made } });
  }
  const signed = await startAuthentication({ optionsJSON }).catch(declined);
  return send("POST /api/passkey/proof", { body: { ...signed } });
}

/** Uses this device's passkey, or makes one if it has none. Requests that need it together share one Face ID check. */
export function prove(): Promise<PasskeyStatus> {
  underWay ??= runCeremony().finally(() => {
    underWay = undefined;
  });
  return underWay;
}
