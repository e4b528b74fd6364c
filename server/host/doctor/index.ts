import { statSync } from "node:fs";
import { join } from "node:path";
import type { Diagnosis } from "../../../shared/host/contract.ts";
import { FOLDER_TRY_MS, PRIVACY_DIALOG_MS } from "../../../shared/host/limits.ts";
import type { Devices } from "../../access/devices/devices.ts";
import type { Notifier } from "../../inbox/push/notifier.ts";
import type { Links } from "../../machines/link/ends.ts";
import { check, diagnosisOf, type Finding, failed, ok, warning } from "../../platform/checks.ts";
import { SOCKET_NAME } from "../../platform/home.ts";
import type { SessionParts } from "../../sessions/index.ts";
import type { Todos } from "../../todos/index.ts";
import type { Core } from "../../transport/core.ts";
import type { Tunnel } from "../../transport/tunnel/tunnel.ts";
import { serviceStatus } from "../service/service.ts";
import { checkFolders } from "./folders.ts";
import { linkChecks } from "./links.ts";
import { machineChecks } from "./machine.ts";
import { checkMirror } from "./mirror.ts";
import { checkPush } from "./push.ts";
import { offerEcho } from "./reach.ts";

/** The parts of the server that the doctor tries. */
export interface Checked {
  sessionParts: SessionParts;
  notifier: Notifier;
  tunnel: Tunnel;
  devices: Devices;
  todos: Todos;
  links: Links;
}

function checkSocket(home: string): Finding {
  const socket = statSync(join(home, SOCKET_NAME), { throwIfNoEntry: false });
  const fix = "Start pocketdeck again.";
  if (!socket?.isSocket()) return failed("The server's socket has been removed.", fix);
  return socket.mode & 0o077
    ? failed("Other users can open the socket.", fix)
    : ok("The server is listening.");
}

const oldBuild = (): Finding =>
  warning("Another build has been installed since the server started.", "Restart pocketdeck.");

/** The checks run here, in the server's own environment, which under a service is not the terminal's. */
export function startDoctor(
  core: Core,
  { sessionParts, notifier, tunnel, devices, todos, links }: Checked,
  restartDue: () => boolean,
): void {
  const checkAddress = offerEcho(core, tunnel);
  const underWay = new Map<boolean, Promise<Diagnosis>>();

  const tryFolders = (waitMs: number): Promise<Finding> =>
    checkFolders(sessionParts.sessions.recentFolders(), waitMs);

  async function diagnose(testPush: boolean): Promise<Diagnosis> {
    const service = await serviceStatus(core.home).catch(() => undefined);
    const underLaunchd = service?.manager === "launchd" && service.pid === process.pid;
    const { before, events, beside } = machineChecks(core.home, sessionParts.agents.all, process.pid);
    const pushes = devices
      .list()
      .map((device, at) =>
        check("push", `Push to device ${at + 1}`, () => checkPush(core, notifier, device, testPush)),
      );
    const noDevice = (): Finding => warning("No device is paired.", "Run `pocketdeck pair`.");
    return diagnosisOf(
      await Promise.all([
        ...before,
        check("socket", "Socket", () => checkSocket(core.home)),
        ...(restartDue() ? [check("build", "Build", oldBuild)] : []),
        ...events,
        check("address", "Address", checkAddress),
        ...(pushes.length ? pushes : [check("push", "Push", noDevice)]),
        ...linkChecks(links),
        check("reminders", "Reminders", () => checkMirror(todos.tryMirror())),
        ...beside,
        ...(underLaunchd ? [check("folders", "Folders", () => tryFolders(FOLDER_TRY_MS))] : []),
      ]),
    );
  }

  core.api.handle("POST /local/doctor/folders", async () => ({
    id: "folders",
    name: "Folders",
    ...(await tryFolders(PRIVACY_DIALOG_MS)),
  }));

  core.api.handle("POST /local/doctor/push", async ({ body: { pairedSince } }) => {
    const subscribed = devices
      .list()
      .filter(({ id, createdAt }) => createdAt >= pairedSince && notifier.store.target(id).subscription);
    const tests = subscribed.map((device) =>
      check("push", `Push to ${device.name}`, () => checkPush(core, notifier, device, true)),
    );
    return { checks: await Promise.all(tests) };
  });

  // A run starts several processes, so those who ask during one share it.
  core.api.handle(["POST /api/doctor", "POST /local/doctor"], ({ body: { testPush } }) => {
    const run = underWay.get(testPush) ?? diagnose(testPush).finally(() => underWay.delete(testPush));
    underWay.set(testPush, run);
    return run;
  });
}
