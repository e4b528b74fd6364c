// The end of `pocketdeck setup`: what it has installed is tried, from the service to the phone.
import { log } from "@clack/prompts";
import { CODE_LIFETIME_MS } from "../../shared/access/devices/limits.ts";
import type { Check } from "../../shared/host/contract.ts";
import { SUBSCRIBE_WAIT_MS } from "../../shared/host/limits.ts";
import { TUNNEL_TIMING } from "../../shared/transport/limits.ts";
import { serviceStatus } from "../host/service/service.ts";
import { loadConfig } from "../platform/config.ts";
import { poll } from "../platform/poll.ts";
import { callServer } from "./client.ts";
import { describeInvitation } from "./invitation.ts";
import { waitForPerson, withProgress } from "./progress.ts";
import { agrees } from "./questions.ts";
import { runningServer } from "./running.ts";

/** What is still missing, each with the way to get it. */
type Missing = string[];

const NO_SERVER = "A running server: run `pocketdeck service install`, or `pocketdeck up`.";
const NO_PHONE = "A paired phone: run `pocketdeck pair`.";
const NO_PUSH =
  "A test notification: turn notifications on under Settings in the app, and run `pocketdeck doctor --push`.";

/** The doctor's checks that have a step of their own here. */
const TRIED_HERE = ["folders", "push"];
/** Those of its warnings that leave the phone with nothing to do. */
const NEEDED = ["sign-in", "address"];

const withFix = ({ name, summary, fix }: Check): string => `${name}: ${summary} ${fix ?? ""}`.trim();

/** Brings macOS's privacy dialogs up now, since later nobody may be at the screen. */
async function meetPrivacyDialogs(): Promise<Missing> {
  log.info("macOS may now ask whether the service can open Documents and Desktop. A project there needs it.");
  const folders = await withProgress("Waiting for your answers on the screen", () =>
    callServer("POST /local/doctor/folders"),
  );
  if (folders.fix) return [withFix(folders)];
  log.info(folders.summary);
  return [];
}

/** What keeps the address from being used, if anything does. */
async function addressProblem(home: string): Promise<string | undefined> {
  const { tunnel: wanted } = loadConfig(home);
  if (wanted === "none") return undefined;
  const settled = async () => {
    const status = await callServer("GET /local/tunnel");
    const opening = status.kind === wanted && (status.state === "off" || status.state === "starting");
    return opening ? undefined : status;
  };
  const tunnel = await withProgress("Waiting for the address to answer", () =>
    poll(settled, TUNNEL_TIMING.connectWithinMs + TUNNEL_TIMING.answerWithinMs),
  );
  if (tunnel && tunnel.kind !== wanted) return "The address is not in use yet. Start pocketdeck again.";
  if (!tunnel?.url) return tunnel?.problem ?? "The address does not answer. See `pocketdeck tunnel status`.";
  if (tunnel.problem) log.warn(tunnel.problem);
  return undefined;
}

/** Shows a code, and says whether a device has used it. */
async function pair(pairedSince: number): Promise<boolean> {
  console.log(describeInvitation(await callServer("POST /local/invitations", { body: { role: "full" } })));
  const paired = async () =>
    (await callServer("GET /local/devices")).devices.find(({ createdAt }) => createdAt >= pairedSince);
  const device = await waitForPerson("Waiting for the device", paired, CODE_LIFETIME_MS);
  if (device) log.success(`${device.name} is paired.`);
  return device !== undefined;
}

/** Only the person can say that a push has arrived: a push service says no more than that it took it. */
async function tryPush(pairedSince: number): Promise<Missing> {
  const send = async () => {
    const { checks } = await callServer("POST /local/doctor/push", { body: { pairedSince } });
    return checks.length ? checks : undefined;
  };
  let checks = await send();
  if (!checks) {
    log.info(
      "Turn notifications on in the app. On an iPhone, first add it to the Home Screen, and open it there.",
    );
    checks = await waitForPerson("Waiting for notifications to be turned on", send, SUBSCRIBE_WAIT_MS);
  }
  if (!checks) return [NO_PUSH];
  if (!checks.some(({ status }) => status === "ok")) return checks.map(withFix);
  if (await agrees("A test notification is on its way. Did it show?")) return [];
  return [
    "A test notification: look at the phone's Focus and notification settings, and run `pocketdeck doctor --push`.",
  ];
}

async function reachPhone(home: string): Promise<Missing> {
  const { length: paired } = (await callServer("GET /local/devices")).devices;
  const untried = paired ? [NO_PUSH] : [NO_PHONE, NO_PUSH];
  const pairs = await agrees(paired ? "Pair another device?" : "Pair a device?", !paired);
  const problem = await addressProblem(home);
  if (problem) return [problem, ...untried];
  const start = Date.now();
  if (pairs && (await pair(start))) return tryPush(start);
  return paired && (await agrees("Send a test notification?")) ? tryPush(0) : untried;
}

/** The doctor's findings that no other step here has dealt with. The server makes them, in its own environment. */
async function otherProblems(): Promise<Missing> {
  const { checks } = await withProgress("Checking the rest from the server's side", () =>
    callServer("POST /local/doctor", { body: {} }),
  );
  const matters = ({ id, status }: Check): boolean =>
    status === "failed" ? !TRIED_HERE.includes(id) : status === "warning" && NEEDED.includes(id);
  return checks.filter(matters).map(withFix);
}

export async function finishSetup(home: string): Promise<Missing> {
  const [server, service] = await Promise.all([runningServer(), serviceStatus(home)]);
  if (!server)
    return [NO_SERVER, "Then run `pocketdeck setup` again, to pair a phone and test a notification."];
  const underLaunchd = service.manager === "launchd" && service.pid === server.pid;
  return [
    ...(underLaunchd ? await meetPrivacyDialogs() : []),
    ...(await reachPhone(home)),
    ...(await otherProblems()),
  ];
}
