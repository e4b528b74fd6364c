import type { Context } from "hono";
import type { Invitation } from "../../../shared/access/devices/contract.ts";
import { UNSCOPED_TOKEN_GRACE_MS } from "../../../shared/access/devices/limits.ts";
import { AppError } from "../../../shared/errors.ts";
import type { Role } from "../../../shared/platform/roles.ts";
import type { Core } from "../../transport/core.ts";
import { PairingCodes } from "./codes.ts";
import { Devices } from "./devices.ts";
import { Tokens } from "./tokens.ts";

export interface Pairing {
  devices: Devices;
  invite(role: Role): Invitation;
  withdrawInvitations(): void;
}

/** The caller's address by its headers. That can be forged, so wrong codes also have an overall limit. */
function claimedAddress({ req }: Context): string {
  return req.header("cf-connecting-ip") ?? req.header("x-forwarded-for")?.split(",").at(-1)?.trim() ?? "";
}

export function startDevices(core: Core): Pairing {
  const { api, addresses } = core;
  const devices = new Devices(core.db);
  const tokens = new Tokens(core);
  const codes = new PairingCodes();

  const invite = (role: Role, issuer?: string): Invitation => {
    const { id, code, expiresAt } = codes.issue(role, Date.now(), issuer);
    const locked = api.admission.isLocked();
    return { id, code, url: `${addresses.bestUrl}/pair#${code}`, expiresAt, locked };
  };

  api.admission.isPaired = (id) => devices.find(id) !== undefined;
  api.admission.authenticate = async (context) => {
    const token = await tokens.read(context);
    const device = token && devices.find(token.deviceId);
    if (!device) throw new AppError("unpaired");
    if (token.scoped) devices.markScoped(device.id);
    else if (Date.now() - (devices.scopedSince(device.id) ?? Infinity) > UNSCOPED_TOKEN_GRACE_MS)
      throw new AppError("unpaired");
    await tokens.keepCurrent(context, token);
    devices.markSeen(device);
    return device;
  };
  devices.on("revoked", ({ id }) => {
    api.sockets.revoke(id);
    codes.withdraw(id);
  });

  api.handle("POST /api/pair", async ({ body, context }) => {
    const device = devices.add(body.name, codes.redeem(body.code, claimedAddress(context), Date.now()));
    await tokens.grant(context, device.id);
    return { device };
  });
  api.handle("GET /api/me", ({ device, context }) => {
    const until = api.admission.provenUntil(device, context);
    return { device, provenForMs: until === undefined ? null : Math.max(0, until - Date.now()) };
  });
  api.handle("DELETE /api/me", ({ device, context }) => {
    devices.revoke(device.id);
    tokens.forget(context);
    return { ok: true };
  });
  api.handle("POST /api/invitations", ({ body, device }) => invite(body.role, device.id));
  api.handle("GET /api/invitations/:id", ({ params }) => ({ state: codes.stateOf(params.id, Date.now()) }));
  api.handle("POST /local/invitations", ({ body }) => invite(body.role));
  api.handle(["GET /api/devices", "GET /local/devices"], () => ({ devices: devices.list() }));
  api.handle(["PATCH /api/devices/:id", "PATCH /local/devices/:id"], ({ params, body }) => ({
    device: devices.rename(params.id, body.name),
  }));
  api.handle(["DELETE /api/devices/:id", "DELETE /local/devices/:id"], ({ params }) => {
    devices.revoke(params.id);
    return { ok: true };
  });

  return { devices, invite, withdrawInvitations: () => codes.withdraw() };
}
