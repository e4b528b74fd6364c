import type { PasskeyStatus } from "../../shared/access/contract.ts";
import type { Core } from "../transport/core.ts";
import { Passkeys } from "./passkeys.ts";
import { Proofs } from "./proofs.ts";

export function startPasskeys({ api, db, config, addresses }: Core): void {
  const { passkeyMinutes: minutes, requirePasskey: required } = config;
  const passkeys = new Passkeys(db);
  const proofs = new Proofs();

  function status(deviceId: string, until: number): PasskeyStatus {
    const enrolled = passkeys.find(deviceId) !== undefined;
    return { enrolled, required, minutes, provenUntil: enrolled && until > Date.now() ? until : null };
  }

  api.admission.needsProof = (id) => required || passkeys.find(id) !== undefined;
  api.admission.provenUntil = ({ id }, context) => {
    if (passkeys.find(id)) return proofs.until(id, context);
    return required ? 0 : undefined;
  };

  api.handle("GET /api/passkey", ({ device, context }) =>
    status(device.id, proofs.until(device.id, context)),
  );
  api.handle("POST /api/passkey/challenge", ({ device, context }) =>
    passkeys.challenge(device, context.req.header("origin") ?? addresses.bestUrl),
  );
  api.handle("POST /api/passkey", async ({ device: { id }, body, context }) => {
    await passkeys.enrol(id, body);
    api.sockets.readmit(id);
    return status(id, proofs.grant(id, context, minutes));
  });
  api.handle("POST /api/passkey/proof", async ({ device: { id }, body, context }) => {
    await passkeys.verify(id, body);
    api.sockets.readmit(id);
    return status(id, proofs.grant(id, context, minutes));
  });
  api.handle("DELETE /api/passkey", ({ device: { id } }) => {
    passkeys.remove(id);
    api.sockets.readmit(id);
    return status(id, 0);
  });
}
