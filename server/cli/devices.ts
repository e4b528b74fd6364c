import type { Command } from "commander";
import { formatDuration } from "../../shared/platform/duration.ts";
import { ROLES, type Role } from "../../shared/platform/roles.ts";
import { callServer } from "./client.ts";
import { type JsonFlag, jsonOption, report, table } from "./output.ts";

const tidy = (typed: string): string => typed.trim().toLowerCase();

export function addDeviceCommands(program: Command): void {
  program
    .command("pair")
    .description("show a QR, a link and a code that pair one device")
    .option("--role <role>", ROLES.join(", "), tidy, "full")
    .addOption(jsonOption())
    .action(async (options: JsonFlag & { role: Role }) => {
      const invitation = await callServer("POST /local/invitations", { body: { role: options.role } });
      const { describeInvitation } = await import("./invitation.ts");
      report(options, invitation, describeInvitation(invitation));
    });

  const devices = program.command("devices").description("list, rename or revoke paired devices");

  devices
    .command("list", { isDefault: true })
    .description("list paired devices")
    .addOption(jsonOption())
    .action(async (options: JsonFlag) => {
      const reply = await callServer("GET /local/devices");
      const rows = reply.devices.map(({ id, role, lastSeenAt, name }) => [
        id,
        role,
        `${formatDuration(Date.now() - lastSeenAt)} ago`,
        name,
      ]);
      const none = "No device is paired. Run `pocketdeck pair`.";
      report(options, reply, rows.length ? table([["ID", "ROLE", "SEEN", "NAME"], ...rows]) : none);
    });

  devices
    .command("rename")
    .description("rename a device")
    .argument("<id>", "the device's id", tidy)
    .argument("<name>")
    .addOption(jsonOption())
    .action(async (id: string, name: string, options: JsonFlag) => {
      const reply = await callServer("PATCH /local/devices/:id", { params: { id }, body: { name } });
      report(options, reply, `Renamed to ${reply.device.name}.`);
    });

  devices
    .command("revoke")
    .description("shut a device out, at once and for good")
    .argument("<id>", "the device's id", tidy)
    .addOption(jsonOption())
    .action(async (id: string, options: JsonFlag) => {
      report(options, await callServer("DELETE /local/devices/:id", { params: { id } }), `Revoked ${id}.`);
    });
}
