import { intro, log, note, outro } from "@clack/prompts";
import type { SetupDialog } from "../agents/setup.ts";
import { serviceScript, serviceStatus } from "../host/service/service.ts";
import { shellStatus, shellsInUse } from "../host/shell/shell.ts";
import { loadConfig } from "../platform/config.ts";
import { createDataFolder } from "../platform/home.ts";
import { applyChoice } from "./address-choice.ts";
import { askForAddress } from "./address-questions.ts";
import { agentsToSetUp } from "./agents.ts";
import { markFirstRunDone } from "./first-run.ts";
import { withProgress } from "./progress.ts";
import { agrees, requireTerminal } from "./questions.ts";
import { startService } from "./service-actions.ts";
import { finishSetup } from "./setup-finish.ts";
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
  const { state, manager, path, outdated } = await serviceStatus(home);
  const start = (): Promise<string> => withProgress("Starting the service", startService);
  if (!manager) return log.info("There is neither launchd nor systemd here, so there is no service.");
  if (state === "running" && !outdated) {
    const restart = addressChanged && (await agrees("Restart the service, for the new address?"));
    return log.success(restart ? await start() : "The service is running.");
  }
  const changes = [
    `Write ${path}`,
    `Write ${serviceScript(home)}`,
    `Have ${manager} start pocketdeck now and at each login`,
  ];
  if (await allows(changes, outdated ? "Update the service?" : "Install the service?"))
    log.success(await start());
}

export async function setup(): Promise<void> {
  requireTerminal(
    "A script can run `hooks install`, `shell install`, `tunnel setup`, `service install` and `todo setup`.",
  );
  const home = createDataFolder();
  const config = loadConfig(home);
  // No later step is the worse for one that fails.
  const attempt = <T>(step: Promise<T>): Promise<T | undefined> =>
    step.catch(({ message }: Error) => {
      process.exitCode = 1;
      return void log.error(message);
    });

  const agents = await agentsToSetUp(config);
  const dialog: SetupDialog = { allows, done: (text) => log.success(text) };

  intro("pocketdeck setup");
  for (const step of agents.flatMap(({ steps }) => steps)) await attempt(step(home, dialog));
  if (agents.some(({ hasShellFunction }) => hasShellFunction)) await attempt(shell(home));
  const addressChanged = await attempt(address(home));
  markFirstRunDone(home);
  await attempt(service(home, addressChanged === true));
  for (const step of agents.flatMap(({ todoStep }) => todoStep ?? [])) await attempt(step(home, dialog));
  const missing = await attempt(finishSetup(home));
  if (missing?.length) log.warn(["Still missing:", ...missing.map((line) => `- ${line}`)].join("\n"));
  if (process.exitCode) outro("A step failed. Mend it, and run setup again.");
  else if (missing?.length) outro("Run setup again at any time. It passes over what is done.");
  else outro("Nothing is missing: the server is up, and your phone is paired and gets notifications.");
}
