import { intro, log, note, outro } from "@clack/prompts";
import { TUNNEL_TIMING } from "../../shared/transport/limits.ts";
import type { SetupDialog } from "../agents/setup.ts";
import { serviceScript, serviceStatus } from "../host/service/service.ts";
import { shellStatus, shellsInUse } from "../host/shell/shell.ts";
import { loadConfig } from "../platform/config.ts";
import { createDataFolder } from "../platform/home.ts";
import { poll } from "../platform/poll.ts";
import { applyChoice } from "./address-choice.ts";
import { askForAddress } from "./address-questions.ts";
import { loadAgentSetups } from "./agents.ts";
import { callServer } from "./client.ts";
import { markFirstRunDone } from "./first-run.ts";
import { describeInvitation } from "./invitation.ts";
import { agrees, requireTerminal } from "./questions.ts";
import { runningServer } from "./running.ts";
import { startService } from "./service-actions.ts";
import { installShells } from "./shell-actions.ts";
import { savedAddress } from "./tunnel-actions.ts";

/** Shows the changes, and asks. */
function allows(changes: string[], question: string): Promise<boolean> {
  note(changes.join("\n"), "This will");
  return agrees(question);
}

async function shell(home: string): Promise<void> {
  const statuses = await Promise.all((await shellsInUse()).map((name) => shellStatus(home, name)));
  const lacking = statuses.filter(({ state }) => state !== "installed");
  if (!statuses.length) return;
  if (!lacking.length) return log.success("The shell function `claude` is installed.");
  const changes = lacking.flatMap(({ files }) => files.map((path) => `Add one line to ${path}`));
  if (await allows(changes, "Start `claude` in tmux, so that you can answer it from anywhere?"))
    log.success((await installShells(lacking.map((status) => status.shell))).text);
}

/** Says whether it changed. */
async function address(home: string): Promise<boolean> {
  const choice = await askForAddress(home, savedAddress(home));
  if (choice) log.success(await applyChoice(home, choice));
  return choice !== undefined;
}

async function service(home: string, addressChanged: boolean): Promise<void> {
  const { state, manager, path } = await serviceStatus(home);
  if (!manager) return log.info("There is neither launchd nor systemd here, so there is no service.");
  if (state === "running") {
    const restart = addressChanged && (await agrees("Restart the service, for the new address?"));
    return log.success(restart ? await startService() : "The service is running.");
  }
  const changes = [
    `Write ${path}`,
    `Write ${serviceScript(home)}`,
    `Have ${manager} start pocketdeck now and at each login`,
  ];
  if (await allows(changes, "Install the service?")) log.success(await startService());
}

async function pairing(home: string): Promise<void> {
  if (!(await runningServer())) return log.info("To pair a device, run `pocketdeck up`: it shows a code.");
  const { devices } = await callServer("GET /local/devices");
  if (!(await agrees(devices.length ? "Pair another device?" : "Pair a device?", !devices.length))) return;
  const { tunnel: wanted } = loadConfig(home);
  if (wanted !== "none") {
    log.step("Waiting for the address to answer…");
    const settled = async () => {
      const status = await callServer("GET /local/tunnel");
      const opening = status.kind === wanted && (status.state === "off" || status.state === "starting");
      return opening ? undefined : status;
    };
    const tunnel = await poll(settled, TUNNEL_TIMING.connectWithinMs + TUNNEL_TIMING.answerWithinMs);
    if (tunnel?.kind !== wanted)
      return log.warn("The address is not in use yet. Start pocketdeck again, then run `pocketdeck pair`.");
    if (tunnel.problem) log.warn(tunnel.problem);
    if (!tunnel.url) return;
  }
  console.log(describeInvitation(await callServer("POST /local/invitations", { body: { role: "full" } })));
  log.info("On an iPhone: open it in Safari, add it to the Home Screen, and turn notifications on there.");
}

export async function setup(): Promise<void> {
  requireTerminal(
    "A script can run `hooks install`, `shell install`, `tunnel setup`, `service install` and `todo setup`.",
  );
  const home = createDataFolder();
  loadConfig(home);
  // No later step is the worse for one that fails.
  const attempt = <T>(step: Promise<T>): Promise<T | undefined> =>
    step.catch(({ message }: Error) => {
      process.exitCode = 1;
      return void log.error(message);
    });

  const agents = await loadAgentSetups();
  const dialog: SetupDialog = { allows, done: (text) => log.success(text) };

  intro("pocketdeck setup");
  for (const step of agents.flatMap(({ steps }) => steps)) await attempt(step(home, dialog));
  await attempt(shell(home));
  const addressChanged = await attempt(address(home));
  markFirstRunDone(home);
  await attempt(service(home, addressChanged === true));
  for (const step of agents.flatMap(({ todoStep }) => todoStep ?? [])) await attempt(step(home, dialog));
  await attempt(pairing(home));
  outro(
    process.exitCode
      ? "A step failed. Mend it, and run setup again."
      : "Done. `pocketdeck doctor` checks every link.",
  );
}
