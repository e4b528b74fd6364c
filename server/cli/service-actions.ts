import { AppError } from "../../shared/errors.ts";
import { SERVICE_WAIT_MS } from "../../shared/host/limits.ts";
import {
  installService,
  type ServiceStatus,
  serviceStatus,
  uninstallService,
} from "../host/service/service.ts";
import { loadConfig } from "../platform/config.ts";
import { createDataFolder, dataFolder } from "../platform/home.ts";
import { poll } from "../platform/poll.ts";
import { loadAgentSetups } from "./agents.ts";
import { type JsonFlag, report } from "./output.ts";
import { checkRequirements } from "./requirements.ts";
import { runningServer } from "./running.ts";
import { tailOf } from "./service-logs.ts";

const STATES: Record<ServiceStatus["state"], string> = {
  missing: "The service is not installed. Run `pocketdeck service install`.",
  "other-folder":
    "The service serves another data folder. `pocketdeck service install` moves it to this one.",
  stopped: "The service is installed, and not running. See `pocketdeck service logs`.",
  running: "The service is running, and starts at each login.",
};

/** Installs or restarts the service, and waits until it serves. Says how it went. */
export async function startService(): Promise<string> {
  checkRequirements();
  const home = createDataFolder();
  loadConfig(home);
  const [before, service] = await Promise.all([runningServer(), serviceStatus(home)]);
  const variables = (await loadAgentSetups()).map((agent) => agent.serviceVariables?.());
  await installService(home, Object.assign({}, ...variables));
  if (before && before.pid !== service.pid) {
    return "The service is installed. It takes over when you stop the `pocketdeck up` that is running.";
  }
  const serves = async (): Promise<boolean> => ((await runningServer())?.pid ?? before?.pid) !== before?.pid;
  if (await poll(serves, SERVICE_WAIT_MS)) return STATES.running;
  const said = tailOf(home, "service", 20).findLast((line) => line.startsWith("pocketdeck: "));
  const cause = said?.replace("pocketdeck: ", "") ?? "See `pocketdeck service logs`.";
  throw new AppError("service_failed", `The service is installed, and does not start. ${cause}`);
}

export async function install(flags: JsonFlag): Promise<void> {
  const text = await startService();
  report(flags, await serviceStatus(dataFolder()), text);
}

export async function uninstall(flags: JsonFlag): Promise<void> {
  const changed = await uninstallService(dataFolder());
  const text = changed ? "Removed the service. Your sessions go on in tmux." : "There was no service.";
  report(flags, { ...(await serviceStatus(dataFolder())), changed }, text);
}

export async function status(flags: JsonFlag): Promise<void> {
  const service = await serviceStatus(dataFolder());
  report(flags, service, STATES[service.state]);
}
